import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { catalogServer, MISSPELT_WIDGET, WIDGET_FILE, WIDGET_SCHEMA } from "../support/catalog";
import { checkJson, cli } from "../support/cli";
import { folder } from "../support/files";

const rgd = (kind, status, resources) => `apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: { name: ${kind.toLowerCase()} }
spec:
  schema: { apiVersion: v1, kind: ${kind}, spec: { name: string }, status: { ${status} } }
  resources:
${resources.map(([id, template]) => `    - { id: ${id}, template: { ${template} } }`).join("\n")}
`;
const widget = ["widget", "apiVersion: example.com/v1, kind: Widget, metadata: { name: '${schema.metadata.name}' }"];
const holding = (value) => [
  "map",
  `apiVersion: v1, kind: ConfigMap, metadata: { name: '\${schema.metadata.name}' }, data: { a: '${value}' }`,
];

test("a catalogue causes no error in another resource or a parent, and hides none", async () => {
  const root = folder({
    [`schemas/${WIDGET_FILE}`]: WIDGET_SCHEMA,
    "child.yaml": rgd("Child", "count: '${widget.status.count}'", [widget, holding("${widget.status.count}")]),
    "parent.yaml": rgd("Parent", "", [
      ["child", "apiVersion: kro.run/v1, kind: Child, metadata: { name: '${schema.metadata.name}' }"],
      holding("${child.status.count}"),
    ]),
    "wrong.yaml": rgd("Wrong", "", [widget, holding("${widget.status.cuont + schema.spec.nmae}")]),
  });
  const errors = ({ findings }) => findings.filter(({ severity }) => severity === "error");
  const [without, result] = await Promise.all([checkJson(root), checkJson(root, ["--catalog", "schemas"])]);
  expect(errors(result)).toEqual(errors(without));
  expect(errors(result).map(({ path }) => path)).toEqual(["wrong.yaml"]);
  const doubted = result.findings.filter(({ message }) => message.includes("rests on the catalogue schemas"));
  expect(doubted.map(({ path, severity }) => `${path} ${severity}`)).toEqual([
    "child.yaml warning",
    "parent.yaml warning",
    "wrong.yaml warning",
  ]);
});

test("an object that only a catalogue refuses is rendered, with a note", async () => {
  const root = folder({
    [`schemas/${WIDGET_FILE}`]: WIDGET_SCHEMA,
    "a.yaml": rgd("App", "", [["widget", `${widget[1]}, spec: { size: large }`]]),
    "b.yaml": "{ apiVersion: kro.run/v1, kind: App, metadata: { name: a }, spec: {} }",
  });
  const { status, stdout } = await cli(root, ["render", "a.yaml", "b.yaml", "--catalog", "schemas"]);
  expect([status, stdout]).toEqual([0, expect.stringContaining("By the catalogue schemas")]);
});

test("nothing is downloaded before the flag, or offline, and --fix does not trust a catalogue", async () => {
  const server = await catalogServer();
  const root = folder({ "a.yaml": MISSPELT_WIDGET });
  const options = { env: { XDG_CACHE_HOME: folder(), KRO_ANALYZER_DEFAULT_CATALOG: server.url } };
  expect((await cli(root, ["check"], options)).stdout).toContain("--catalog default");
  const offline = () => checkJson(root, ["--catalog", "default", "--offline"], options);
  expect((await offline()).findings[0].message).toContain("not in the cache");
  expect(server.asked).toEqual([]);
  const { findings, status } = await checkJson(root, ["--catalog", "default", "--fix"], options);
  expect([findings, status]).toMatchObject([[{ rule: "template/unknown-field", severity: "warning" }], 0]);
  expect((await offline()).findings).toEqual(findings);
  expect(server.asked).toEqual([`/${WIDGET_FILE}`]);
});

test("`schemas pull --vendor` makes a folder that serves alone, and refreshes it", async () => {
  const server = await catalogServer();
  const root = folder({ "a.yaml": MISSPELT_WIDGET, "kro-analyzer.yaml": "catalogs: [schemas, default]" });
  const env = { XDG_CACHE_HOME: folder(), KRO_ANALYZER_DEFAULT_CATALOG: server.url };
  const pull = () => cli(root, ["schemas", "pull", "--vendor", "schemas"], { env });
  expect(await pull()).toMatchObject({ status: 0, stderr: "" });
  expect((await checkJson(root, ["--offline"])).findings[0].rule).toBe("template/unknown-field");
  server.answer = (_, reply) => reply.writeHead(429).end();
  expect(await pull()).toMatchObject({ status: 2, stderr: expect.stringContaining("429") });
  expect(readFileSync(join(root, "schemas", WIDGET_FILE), "utf8")).toBe(WIDGET_SCHEMA);
});

test.each([
  ["missing", "is not a folder"],
  ["{{.Kind}}.json", "may use only"],
])("the catalogue %s is refused", async (location, said) => {
  expect(await cli(folder(), ["check", "--catalog", location])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(said),
  });
});
