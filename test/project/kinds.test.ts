import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { check } from "../../server/src/api";
import { configMap, graph, holding, resource } from "../rules/support";
import { folder, writeFiles } from "../support/files";
import { analyse, expectClean, expectFindings, rgd } from "../support/findings";
import { widgetCrd } from "./support";

const crd = (...args) => stringify(widgetCrd(...args));
const WIDGET = graph(resource("example.com/v1", "Widget", "spec: { size: big }"));
const rulesOf = async (text, options) => (await analyse(text, options)).findings.map(({ rule }) => rule);

describe("where a kind's schema comes from", () => {
  test.each([
    ["a CRD", { "crds/a.yaml": crd() }, []],
    ["a List in JSON", { "a.json": JSON.stringify({ kind: "List", items: [widgetCrd()] }) }, []],
    ["a bundle, saved on Windows", { "a.yaml": `\ufeffa: {{ b }\n---\n${crd()}`.replaceAll("\n", "\r\n") }, []],
    ["a bracket that closes under its key", { "a.yaml": `notes: [\n  a\n]\n${crd()}` }, []],
    [
      "not a CRD among an RGD's templates",
      { "a.yaml": rgd(`resources: [${JSON.stringify({ id: "crd", template: widgetCrd() })}]`) },
      ["capability/no-schema"],
    ],
    ["identical copies", { "a/a.yaml": crd(), "b/b.yaml": `# a copy\n${crd()}` }, []],
    ["the nearest of two", { "team/crds/a.yaml": crd(), "b.yaml": crd("other") }, []],
    ["the nearest, which differs", { "team/a.yaml": crd("other"), "b.yaml": crd() }, ["template/unknown-field"]],
    ["a tie", { "a/a.yaml": crd(), "b/b.yaml": crd("other") }, ["capability/no-schema"]],
    ["another version only", { "a.yaml": crd("size", "v2") }, ["capability/unserved-kind"]],
    [
      "the configuration, though git ignores it",
      { ".gitignore": "v", "v/a.yaml": crd(), "kro-analyzer.yaml": "crds: [v]" },
      [],
    ],
  ])("%s", async (_, files, rules) => expect(await rulesOf(WIDGET, { name: "team/rgd.yaml", files })).toEqual(rules));

  test("the workspace outranks --crds", async () => {
    const crds = [folder({ "a.yaml": crd("other") })];
    expect([await rulesOf(WIDGET, { crds }), await rulesOf(WIDGET, { crds, files: { "a.yaml": crd() } })]).toEqual([
      ["template/unknown-field"],
      [],
    ]);
  });

  test("a file that comes, changes and goes is followed", async () => {
    const { workspace, root, path } = await analyse(WIDGET);
    const after = async (change, name) => {
      change();
      workspace.changedOnDisk(join(root, name));
      return (await check(workspace, path)).findings.map(({ rule }) => rule);
    };
    expect(await after(() => writeFiles(root, { "c/a.yaml": crd() }), "c/a.yaml")).toEqual([]);
    expect(await after(() => writeFiles(root, { "c/a.yaml": crd("other") }), "c/a.yaml")).toEqual([
      "template/unknown-field",
    ]);
    expect(await after(() => rmSync(join(root, "c"), { recursive: true }), "c")).toEqual(["capability/no-schema"]);
  });
});

describe("a sibling RGD's kind", () => {
  const defining = (kind, uses, status) =>
    rgd(
      `schema:\n  apiVersion: v1\n  kind: ${kind}\n  status: { size: "${status}" }\nresources:\n${uses.replace(/^(?=.)/gm, "  ")}`,
    );
  const reading = (value) => graph(resource("kro.run/v1", "Outer", "", { id: "outer" }) + configMap(`a: ${value}`));

  test("has its status inferred, through the kinds that it uses", async () => {
    const files = {
      "outer.yaml": defining("Outer", resource("kro.run/v1", "Inner"), "${it.status.size}"),
      "inner.yaml": defining("Inner", resource("example.com/v1", "Widget"), "${size(it.spec.size)}"),
      "crd.yaml": crd(),
    };
    await expectFindings(reading("${«outer.status.size»}"), [{ rule: "cel/result-type", message: "`integer`" }], {
      files,
    });
    await expectFindings(reading("${outer.status.«phase»}"), ["reference/unknown-field"], { files });
    await expectClean(reading("${outer.status.state}"), { files });
  });

  test("may lead back to itself", () =>
    expectClean(reading("${outer.status.size}"), {
      files: { "outer.yaml": defining("Outer", resource("kro.run/v1", "Outer"), "${it.status.size}") },
    }));
});

test.each([
  ["«batch/v1beta1»", "CronJob", "batch/v1"],
  ["«extensions/v1beta1»", "Ingress", "networking.k8s.io/v1"],
  ["«v1»", "Deployment", "apps/v1"],
  ["apps/v1", "«Deploymnet»", "Deployment"],
])("without a cluster, %s %s is a warning", (apiVersion, kind, becomes) =>
  expectFindings(graph(resource(apiVersion, kind)), [
    { rule: "capability/unserved-kind", severity: "warning", message: "Kubernetes 1.34", becomes },
  ]),
);

test("a CRD that does not parse is named as the cause", async () => {
  const { findings, root } = await analyse(WIDGET, { files: { "crd.yaml": crd().replace("  scope", "\tscope") } });
  expect(findings).toMatchObject([
    {
      rule: "capability/no-schema",
      message: expect.stringContaining("not valid YAML"),
      related: [{ path: join(root, "crd.yaml") }],
    },
  ]);
});

describe("which files are RGDs", () => {
  const broken = holding("${wbe.kind}");
  const object = parse(broken);
  const found = ["reference/unknown-resource"];
  const fragment = ["yaml/fragment"];

  test.each([
    ["JSON", JSON.stringify(object, undefined, "\t"), { name: "a.json" }, found],
    ["a List", stringify({ apiVersion: "v1", kind: "List", items: [{ kind: "Secret" }, object] }), {}, found],
    ["one document among others", `---\na: 1\n---\n${broken}...\n---\n`, {}, found],
    [
      "a string that holds {{",
      broken.replace("name: it", 'name: it\n          annotations: { a: "{{ $labels.b }}" }'),
      {},
      found,
    ],
    ["a chart's template", broken, { name: "c/templates/a.yaml", files: { "c/Chart.yaml": "" } }, fragment],
    ["a folder that is merely named so", broken, { name: "templates/a.yaml" }, found],
    ["Helm actions", `{{- if .Values.on }}\n${broken}{{- end }}\n`, {}, fragment],
    [
      "a patch",
      broken,
      { name: "o/p/a.yaml", files: { "o/kustomization.yaml": "patches: [{ path: p/a.yaml }]" } },
      fragment,
    ],
    ["a kustomization's resource", broken, { files: { "kustomization.yaml": "resources: [rgd.yaml]" } }, found],
    ["an assertion", stringify({ ...object, spec: undefined, status: { state: "Active" } }), {}, fragment],
    ["UTF-16", Buffer.from(`\ufeff${broken}`, "utf16le"), {}, ["reference/unknown-resource"]],
    ["a file past a limit", `${broken}a: ${"[".repeat(500)}${"]".repeat(500)}`, {}, ["yaml/unreadable"]],
    ["a mention", "target:\n  kind: ResourceGraphDefinition\nbroken: [", {}, []],
    ["another group's kind", broken.replace("kro.run/", "example.com/"), {}, []],
    ["an excluded file", broken, { name: "old/a.yaml", files: { "kro-analyzer.yaml": "exclude: [old]" } }, []],
  ])("%s", async (_, text, options, rules) => expect(await rulesOf(text, options)).toEqual(rules));
});

test("a file that git ignores stays out of the index when it changes, and a folder that is moved in enters it", async () => {
  const instance = "apiVersion: kro.run/v1alpha1\nkind: App\nmetadata: { name: one }\n";
  const { workspace, root, path } = await analyse(instance, { files: { ".gitignore": "built/" } });
  const rules = async () => (await check(workspace, path)).findings.map(({ rule }) => rule);
  writeFiles(root, { "built/app.yaml": rgd("resources: []"), "moved/deep/app.yaml": rgd("resources: []") });
  workspace.changedOnDisk(join(root, "built/app.yaml"));
  expect(await rules()).toEqual(["instance/unknown-kind"]);
  workspace.changedOnDisk(join(root, "moved"));
  expect(await rules()).toEqual([]);
  rmSync(join(root, "moved"), { recursive: true });
  workspace.changedOnDisk(join(root, "moved"));
  expect(await rules()).toEqual(["instance/unknown-kind"]);
});
