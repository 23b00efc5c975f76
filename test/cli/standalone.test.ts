import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { generate, openWorkspace, planAgainst, planAsJson, renderFiles } from "../../server/src/api";
import { nameAt, renameTo } from "../../server/src/features/editor/navigate";
import { namesIn } from "../../server/src/features/editor/uses";
import { valuesFor } from "../../server/src/features/editor/values";
import { preview, previewChoices } from "../../server/src/features/render/preview";
import { valueHints } from "../../server/src/ide/value-text";
import { applyEdits } from "../../server/src/text/edit";
import { cli } from "../support/cli";
import { folder } from "../support/files";
import { analyse, dedent } from "../support/findings";
import { repository } from "../support/git";
import { testHost } from "../support/host";
import { NAMING, nested, patch, settings, stamping, standalone } from "../support/standalone";

const BACKEND = nested("backend", settings("config", 'k: "${naming.prefix}"'));
const SHOP = standalone(NAMING, BACKEND, settings("summary", 'k: "${backend.config.data.k}!"'));

async function opened(files) {
  const root = folder(files);
  return { workspace: await openWorkspace(testHost(), {}, [root]), path: join(root, "shop.yaml"), root };
}

describe("render", () => {
  async function rendered(text, request = {}) {
    const { workspace, path } = await opened({ "shop.yaml": text });
    return JSON.parse((await renderFiles(workspace, { rgd: path, format: "json", ...request })).text);
  }

  test("needs no instance, and follows scopes", async () => {
    expect((await rendered(SHOP)).objects).toMatchObject([
      { metadata: { name: "config", namespace: "shop" }, data: { k: "shop" } },
      { metadata: { name: "summary" }, data: { k: "shop!" } },
    ]);
  });

  test("tells patches apart, and expands a stamped Graph", async () => {
    const child = stamping(
      "child",
      "{ id: own, def: { x: '${naming.prefix}' } }",
      settings("a", `k: "\${'\${own.x}'}"`),
    );
    const output = await rendered(standalone(NAMING, patch("scale", "spec: { replicas: 2 }"), child), {
      recursive: true,
    });
    expect(output).toMatchObject({ ids: ["scale", "child", "child/a"], patches: [0] });
    expect(output.objects[2].data).toEqual({ k: "shop" });
  });

  test("one of several Graphs must be named", async () => {
    const both = `${SHOP}---\n${standalone(settings("a", "k: v")).replace("name: shop", "name: other")}`;
    await expect(rendered(both)).rejects.toThrow("--graph: `shop/shop` or `shop/other`");
    expect((await rendered(both, { graph: "other" })).objects).toHaveLength(1);
  });

  test("the editor previews it, and shows its values", async () => {
    const { workspace, path, analysis } = await analyse(SHOP);
    const [choice] = (await previewChoices(workspace, path, String)).choices;
    expect((await preview(workspace, path, choice)).text).toContain("k: shop!");
    const hints = valueHints(valuesFor(workspace, analysis, choice).values, { start: 0, end: SHOP.length });
    expect(hints.map(({ text }) => text)).toEqual(['= "shop"', '= "shop"']);
  });
});

describe("cases", () => {
  const cases = (...lines) => `version: 1\nrgd: shop.yaml\ncases:\n${lines.map((line) => `  - ${line}\n`).join("")}`;

  test("assertions read inner nodes and defs", async () => {
    const root = folder({
      "shop.yaml": SHOP,
      "shop.kro-test.yaml": cases(
        `{ name: holds, expect: { assert: ["backend.config.data.k == naming.prefix"] } }`,
        `{ name: fails, expect: { assert: ["naming.replicas == 2"] } }`,
      ),
    });
    const { status, stdout } = await cli(root, ["test", "--coverage"]);
    expect([status, stdout.match(/^FAIL.*/gm).length]).toEqual([1, 1]);
    expect(stdout).toMatch(/`naming.replicas` is 3.*4 of 4 resources/s);
  });

  test("a rename follows an inner id into them", async () => {
    const text = cases("{ name: a, expect: { skipped: [backend.config], assert: [has(backend.config)] } }");
    const { workspace, root } = await opened({ "shop.yaml": SHOP, "shop.kro-test.yaml": text });
    const path = join(root, "shop.kro-test.yaml");
    const { edits } = await renameTo(
      workspace,
      nameAt(namesIn(workspace, path), text.indexOf("config")).declared,
      "own",
    );
    expect(applyEdits(text, edits.get(path))).toBe(text.replaceAll("config", "own"));
  });
});

test("roles go to the service account, in no more namespaces than it needs", async () => {
  const text = standalone(
    settings("a", "k: v"),
    patch("p", "status: { replicas: 1 }", { metadata: "namespace: other" }),
    "{ id: all, ref: { apiVersion: v1, kind: Service, metadata: { selector: {} } } }",
    '{ id: any, template: { apiVersion: v1, kind: "${a.data.k}", metadata: { name: a } } }',
  ).replace("spec:", "spec:\n  serviceAccountName: applier");
  const { workspace, root } = await opened({ "shop.yaml": text });
  const { files, notes } = await generate(workspace, "rbac", [root], { format: "json" });
  const summary = JSON.parse(files[0].text).items.map(({ kind, metadata, rules, subjects }) =>
    [
      kind,
      metadata.namespace ?? "-",
      ...(rules?.map(({ resources, verbs }) => `${resources}:${verbs}`) ?? []),
      ...(subjects?.map(({ namespace, name }) => `${namespace}/${name}`) ?? []),
    ].join(" "),
  );
  expect(`${summary.join("\n")}\n`).toBe(
    dedent(`
      Role other deployments:get,list,watch deployments/status:get,update,patch
      RoleBinding other shop/applier
      Role shop configmaps:get,list,watch,create,update,patch,delete
      RoleBinding shop shop/applier
      ClusterRole - services:get,list,watch
      ClusterRoleBinding - shop/applier
      ClusterRole - configmaps,services:list,watch deployments:list,watch
    `),
  );
  expect(notes).toEqual([expect.stringContaining("the kind of `any`")]);
});

describe("plan", () => {
  async function planned(before, after) {
    const root = repository(
      { "shop.yaml": standalone(NAMING, ...before) },
      { "shop.yaml": standalone(NAMING, ...after) },
    );
    return planAsJson(await planAgainst(await openWorkspace(testHost(), {}, [root]), [root], "HEAD"));
  }
  const scale = (replicas) => patch("scale", `spec: { replicas: ${replicas} }`);
  const through = (field) => [
    settings("a", "k: v"),
    nested("g", `{ id: d, def: { x: "\${a.metadata.${field}}" } }`),
    settings("b", 'k: "${g.d.x}"'),
  ];
  const computed = (name) => [
    settings("a", "k: v"),
    `{ id: c, template: { apiVersion: v1, kind: "\${a.metadata.uid}", metadata: { name: ${name} } } }`,
  ];

  test.each([
    ["a node that moves into a nested graph", [settings("config", "k: shop")], [BACKEND], []],
    [
      "an inner node",
      [BACKEND],
      [nested("backend", settings("b", "k: v"))],
      ["create backend.b", "delete backend.config"],
    ],
    ["a new patch creates nothing", [], [scale(2)], ["update scale"]],
    ["a patch that goes deletes nothing", [scale(2)], [], ["update scale"]],
    ["a late value that comes through a def", through("uid"), through("resourceVersion"), ["unknown b"]],
    ["a kind that is not known", computed("one"), computed("two"), ["unknown c"]],
    ["a stamped Graph", [stamping("s", settings("a", "k: v"))], [], ["delete s", "delete s/a"]],
  ])("%s", async (_, before, after, expected) => {
    const { instances } = JSON.parse(await planned(before, after));
    expect(instances.flatMap(({ changes }) => changes.map(({ action, id }) => `${action} ${id}`))).toEqual(expected);
  });

  test("a Graph with an error stays as it was", async () => {
    const plan = JSON.parse(await planned([BACKEND], [settings("a", 'k: "${nope.x}"')]));
    expect(plan).toMatchObject({ instances: [], refusedRgds: [{ errors: [expect.stringContaining("nope")] }] });
  });

  test("a Secret in a stamped Graph is not shown", async () => {
    const holding = (value) => [
      settings("a", "k: v"),
      stamping(
        "s",
        `{ id: b, template: { apiVersion: v1, kind: Secret, metadata: { name: "\${a.metadata.uid}" }, stringData: { k: ${value} } } }`,
      ),
    ];
    const plan = await planned(holding("hunter2"), holding("hunter3"));
    expect(plan).toContain("stringData.k");
    expect(plan).not.toContain("hunter");
  });
});
