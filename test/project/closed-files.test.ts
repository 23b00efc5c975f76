import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { ClosedFiles, nodeHost, Workspace } from "../../server/src/api";
import { AGGREGATION_LABEL } from "../../server/src/kro/model/permissions";
import { folder, writeFiles } from "../support/files";
import { widgetCrd } from "./support";

const definition = (kind, uses = "v1, kind: ConfigMap") => `apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: { name: ${kind.toLowerCase()} }
spec:
  schema: { apiVersion: v1, kind: ${kind}, spec: { size: string } }
  resources:
    - id: child
      template: { apiVersion: ${uses}, metadata: { name: "\${schema.spec.size}" } }
`;
const instance = (kind, name) =>
  `apiVersion: kro.run/v1\nkind: ${kind}\nmetadata: { name: ${name} }\nspec: { size: s }\n`;

const FILES = {
  "crd/widget.json": JSON.stringify(widgetCrd()),
  "inner/rgd.yaml": definition("Inner", "example.com/v1, kind: Widget"),
  "outer/rgd.yaml": definition("Outer", "kro.run/v1, kind: Inner"),
  "apart/rgd.yaml": definition("Apart"),
  "apps/outer.yaml": instance("Outer", "a"),
  "pair/a.yaml": instance("Apart", "a"),
  "pair/b.yaml": instance("Apart", "b"),
  "early/new.yaml": instance("Late", "a"),
};
const role = `kind: ClusterRole\nmetadata: { labels: { ${AGGREGATION_LABEL}: "true" } }\n`;
const SCRIPTS = {
  "app.ts": 'import { kubernetesComposition } from "typekro";\nimport { a } from "./helper";\n',
  "helper.ts": "export const a = 1;",
  "apart.ts": "export const b = 1;",
};

/** `recheck` gives the names of the files that are checked after `change`. Time passes only in sleeps. */
async function checkedWorkspace(files) {
  const root = folder(files);
  const host = nodeHost(expect.unreachable);
  let time = 0;
  let meanwhile = () => {};
  const sleep = async (duration) => {
    time += duration;
    meanwhile();
  };
  const clock = { ...host.clock, now: () => time, sleep };
  const workspace = new Workspace({ ...host, clock }, () => ({ root }));
  let checked = new Set();
  let finish;
  const closed = new ClosedFiles(workspace, {
    folders: () => [root],
    prepare: async () => {},
    publish: (path) => checked.add(relative(root, path).replaceAll("\\", "/")),
    progress: (done, total) => done === total && finish(),
  });
  const recheck = async (change, inSleeps = (_closed) => {}) => {
    meanwhile = () => inSleeps(closed);
    checked = new Set();
    change();
    closed.filesChanged();
    await new Promise((resolve) => (finish = resolve));
    return [...checked].sort();
  };
  expect(await recheck(() => closed.recheckAll())).toEqual(Object.keys(files).sort());
  return { root, workspace, recheck };
}

test.each([
  [
    "a CRD, through two RGDs",
    "crd/widget.json",
    JSON.stringify(widgetCrd("other")),
    ["apps/outer.yaml", "inner/rgd.yaml", "outer/rgd.yaml"],
  ],
  ["a kind that goes", "outer/rgd.yaml", "", ["apps/outer.yaml"]],
  ["a kind that comes", "late/rgd.yaml", definition("Late"), ["early/new.yaml"]],
  ["a neighbour", "pair/a.yaml", instance("Apart", "c"), ["pair/b.yaml"]],
  ["a kustomization", "apps/kustomization.yaml", "patches: [{ path: outer.yaml }]", ["apps/outer.yaml"]],
  ["a ClusterRole", "roles/kro.yaml", role, ["apart/rgd.yaml", "inner/rgd.yaml", "outer/rgd.yaml"]],
])("only what depends on a change is checked again: %s", async (_, name, text, dependents) => {
  const { root, workspace, recheck } = await checkedWorkspace(FILES);
  writeFiles(root, { [name]: text });
  expect(await recheck(() => workspace.changedOnDisk(join(root, name)))).toEqual([name, ...dependents].sort());
});

test("an edit of a helper has the scripts that import it checked again", async () => {
  const { root, workspace, recheck } = await checkedWorkspace(SCRIPTS);
  await recheck(() => workspace.setText(join(root, "helper.ts"), SCRIPTS["helper.ts"]));
  expect(await recheck(() => workspace.setText(join(root, "helper.ts"), "export const a = 2;"))).toEqual(["app.ts"]);
}, 60_000);

test.each([
  ["typing holds the work back", "typed", true],
  ["a busy disk does not hold the work back", "filesChanged", false],
])("%s", async (_, event, waits) => {
  const { root, workspace, recheck } = await checkedWorkspace(FILES);
  let left = 20;
  const change = () => workspace.changedOnDisk(join(root, "early/new.yaml"));
  expect(await recheck(change, (closed) => left-- > 0 && closed[event]())).toEqual(["early/new.yaml"]);
  expect(left < 0).toBe(waits);
});

test("no closed file stays parsed", async () => {
  const { root, workspace } = await checkedWorkspace(FILES);
  expect(Object.keys(FILES).filter((name) => workspace.documents.parsedRgds(join(root, name)))).toEqual([]);
});
