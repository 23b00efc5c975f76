import { expect, test } from "vitest";
import { TextDocument } from "vscode-languageserver-textdocument";
import { BOOKS, CASES, SHOP, SHOP_FILES } from "../support/shop";
import { startServer } from "./support";

const documentOf = (text) => TextDocument.create("", "yaml", 0, text);

const parent = (spec, read = "inner.spec.image + inner.status.links.home") => `apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: { name: mall }
spec:
  schema:
    apiVersion: v1alpha1
    kind: Mall
    spec: { any: object, key: string }
    status:
      first: \${${read}}
  resources:
    - id: inner
      template:
        apiVersion: kro.run/v1alpha1
        kind: Shop
        metadata: { name: inner }
        spec: ${spec}
`;

async function workspaceOf(files, options = {}) {
  const server = await startServer(files, options);
  async function ask(method, name, word, rest) {
    await server.open(name);
    const position = documentOf(files[name]).positionAt(files[name].indexOf(word));
    return server.request(`textDocument/${method}`, { textDocument: { uri: server.uriOf(name) }, position, ...rest });
  }
  const said = (method) => server.heard.filter((each) => each.method === method).map(({ params }) => params.message);
  return {
    server,
    ask,
    warnings: () => said("window/showMessage"),
    listed: () =>
      said("window/logMessage")
        .flatMap((text) => text.split("\n  ").slice(1))
        .sort(),
    /** All the files, after `word` has been renamed from its first place in one. */
    async renamed(name, word) {
      const { changes } = await ask("rename", name, word, { newName: "fresh" });
      const after = ([each, text]) => [
        each,
        TextDocument.applyEdits(documentOf(text), changes[server.uriOf(each)] ?? []),
      ];
      return Object.fromEntries(Object.entries(files).map(after));
    },
  };
}

const replaced = (files, word) =>
  Object.fromEntries(Object.entries(files).map(([name, text]) => [name, text.replaceAll(word, "fresh")]));

const child = "{ apiVersion: kro.run/v1alpha1, kind: Shop, metadata: { name: inner }, spec: { image: a }";
const ASSERTIONS = `      assert:
        - status.links.home == schema.spec.image || redis.kind == ""
`;
const FAMILY = {
  ...SHOP_FILES,
  "shop.kro-test.yaml": `${CASES}${ASSERTIONS}  - name: from a file\n    instance: ignored/one.yaml\n`.replaceAll(
    "\n",
    "\r\n",
  ),
  ".gitignore": "ignored\n",
  "ignored/one.yaml": BOOKS,
  "mall.yaml": parent("{ image: a }"),
  "mall.kro-test.yaml": `version: 1
rgd: mall.yaml
cases:
  - name: a child
    instance: { apiVersion: kro.run/v1alpha1, kind: Mall, metadata: { name: m } }
    observed: [${child}, status: { links: { home: a } } }]
    expect:
      objects: [${child} }]
      contains: [{ kind: Shop, spec: { image: a } }]
      assert: ["inner.spec.image != ''"]
`,
};

test.each([
  ["image", 1],
  ["home", 1],
  ["links", 1],
  ["redis", 0],
])("%s is renamed in every file, from the RGD or from a case", async (word, warnings) => {
  const workspace = await workspaceOf(FAMILY);
  expect(await workspace.renamed("shop.yaml", word)).toEqual(replaced(FAMILY, word));
  expect(workspace.warnings()).toEqual(Array(warnings).fill(expect.stringContaining("breaking change")));
  expect(await workspace.renamed("shop.kro-test.yaml", word)).toEqual(replaced(FAMILY, word));
  const found = await workspace.ask("references", "shop.yaml", word, { context: { includeDeclaration: true } });
  expect(found).toHaveLength(Object.values(FAMILY).join().split(word).length - 1);
});

test("what cannot be renamed safely is left alone, and listed", async () => {
  const unsafe = {
    "chart/Chart.yaml": "name: c\n",
    "chart/templates/shop.yaml": BOOKS.replace("nginx", "{{ .Values.x }}"),
    "chart/templates/whole.yaml": BOOKS.replace("image: nginx", "{{- toYaml .Values.x }}"),
    "kustomization.yaml": "patches: [{ path: patch.yaml }]\n",
    "patch.yaml": BOOKS,
    "broken.yaml": `${BOOKS}  zones: [a\n`,
    "broken.kro-test.yaml": `${CASES}  - [\n`,
    "loose.kro-test.yaml": "rgd: shop.yaml\ncases:\n  - expect: { assert: ['objects[0].spec.image'] }\n",
    "computed.yaml": parent("${schema.spec.any}", "inner.spec[schema.spec.key]"),
    "whole.yaml": parent("{}", "inner.spec").replace("Mall", "Market"),
    "other.yaml": "apiVersion: v1\nkind: Pod # beside a Shop\nspec: { image: a }\n",
  };
  const { renamed, listed, warnings } = await workspaceOf({ ...SHOP_FILES, ...unsafe });
  expect(await renamed("shop.yaml", "image")).toEqual({ ...replaced(SHOP_FILES, "image"), ...unsafe });
  expect(listed()).toEqual([
    "broken.kro-test.yaml:5 (it has a syntax error)",
    "broken.yaml:5 (it has a syntax error)",
    "chart/templates/shop.yaml:5 (it is a Helm template)",
    "chart/templates/whole.yaml:2 (it is a Helm template)",
    "computed.yaml:10 (its key is computed)",
    "computed.yaml:17 (an expression computes the keys)",
    "loose.kro-test.yaml:3 (an assertion may mean this field)",
    "patch.yaml:5 (it is a Kustomize patch)",
    "whole.yaml:10 (it passes on a whole object that has the field)",
  ]);
  expect(warnings()[0]).toMatch(/^Not renamed.*and 4 more/);
});

test("where a kind is defined twice, only a case can say whose an instance is", async () => {
  const sure = {
    "shop.yaml": SHOP,
    "shop.kro-test.yaml": `${CASES}  - { name: b, instance: mine.yaml }\n`,
    "mine.yaml": BOOKS,
  };
  const unsure = {
    "twin.yaml": SHOP.replace("default=false", "default=true"),
    "books.yaml": BOOKS,
    "mall.yaml": parent("{ image: a }"),
  };
  const { renamed, listed } = await workspaceOf({ ...sure, ...unsure });
  expect(await renamed("shop.yaml", "image")).toEqual({ ...replaced(sure, "image"), ...unsure });
  expect(listed()).toEqual([
    "books.yaml:5 (`Shop` is defined more than once)",
    "mall.yaml:10 (`Shop` is defined more than once)",
    "twin.yaml:9 (it defines `Shop` too)",
  ]);
});

test("a name that an instance or kro already uses is refused", async () => {
  const { ask } = await workspaceOf({ ...SHOP_FILES, "books.yaml": `${BOOKS}  fresh: 1\n` });
  await expect(ask("rename", "shop.yaml", "image", { newName: "fresh" })).rejects.toThrow("books.yaml already has");
  await expect(ask("rename", "shop.yaml", "links", { newName: "state" })).rejects.toThrow("a meaning of its own");
});
