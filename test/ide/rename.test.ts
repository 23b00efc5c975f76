import { expect, test } from "vitest";
import { definitionAt } from "../../server/src/ide/navigation";
import { namesOf, occurrenceAt } from "../../server/src/ide/occurrences";
import { rename } from "../../server/src/ide/rename";
import { applyEdits } from "../../server/src/text/edit";
import { rgd, unmark } from "../support/findings";
import { app, at, CRD, INSTANCE } from "./support";

async function renamed(marked, name) {
  const { file, text, offset } = await at(marked);
  const result = rename(file, [], occurrenceAt(namesOf(file), offset).declared, name);
  return result.refusal ?? applyEdits(text, result.edits.get(file.path));
}

/** From each marked place, renaming changes the marked places and no other. */
async function expectRename(marked, name = "fresh") {
  const { text, ranges } = unmark(marked);
  expect(ranges).not.toEqual([]);
  for (const { start } of ranges) {
    expect(await renamed(`${text.slice(0, start)}‸${text.slice(start)}`, name)).toBe(marked.replace(/«.*?»/g, name));
  }
}

test("an id is renamed in every style of string, and not where it is hidden or is mere text", () =>
  expectRename(
    app(
      'a: "\\t${«service».kind + \\"service\\"} service"',
      "b: &b '${«service».kind}' # service",
      "c: *b",
      "d: >-",
      "  ${[1].map(service, service + 1) +",
      "    [«service».spec.service]}",
    ).replace("id: service", 'id: "«service»"'),
  ));

test("an id that CEL cannot spell is renamed too", () =>
  expectRename(rgd("schema:\n  status:\n    a: ${«my-app».kind}\nresources:\n  - id: «my-app»")));

test("an iterator is renamed within its own resource", () =>
  expectRename(
    rgd(`
      resources:
        - id: a
          forEach:
            - «zone»: \${[1]}
          template: { name: "\${«zone»}" }
        - id: b
          forEach:
            - zone: \${[1]}
          template: { name: "\${zone}" }
    `),
  ));

test("a macro's variable is renamed within its reach", () =>
  expectRename(app("a: ${[[1]].map(«x», «x».map(x, x + 1)) + [1].map(x, x)}")));

test("a custom type is renamed where it is used", () =>
  expectRename(
    rgd('schema:\n  types:\n    «Port»: { Port: string }\n  spec:\n    a: "map[string][]«Port» | description=Port"'),
  ));

test("a field is renamed in expressions, markers, columns and instances", () =>
  expectRename(
    `${rgd(`
      schema:
        types:
          Port:
            «number»: integer
        spec:
          number: integer
          main: 'Port | default={"«number»":1} validation="\\"a\\" != \\"b\\" && self.«number» > 0"'
          ports: "[]Port | listType=map listMapKey=«number»"
        additionalPrinterColumns:
          - jsonPath: .spec.ports[0].«number»
          - jsonPath: .spec.number
      resources:
        - id: a
          forEach:
            - port: \${schema.spec.ports}
          template:
            a: \${port.«number» + schema.spec.?main.«number» + schema.spec.number + schema.spec.ports.map(p, p.«number»)[0]}
    `)}---\n${INSTANCE}  number: 1\n  ports:\n    - «number»: 2\n`,
  ));

test("a name that YAML would read as a boolean is quoted", async () => {
  expect(await renamed(app("a: ${we‸b.kind}"), "on")).toContain("id: 'on'\n");
});

test.each([
  ["a: ${we‸b.kind}", "schema", "reserves"],
  ["a: ${we‸b.kind}", "my-web", "lowerCamelCase"],
  ["a: ${we‸b.kind}", "service", "already a resource"],
  ["a: ${[1].map(x, we‸b.kind)}", "x", "already means"],
  ["a: ${we‸b.status.conditions.map(x, 1)}", "x", "already means"],
  ["a: ${[1].map(x‸, web.kind)}", "web", "already means"],
  ["a: ${[1].map(x‸, [2].map(z, x))}", "z", "already means"],
  ["a: ${[1].map(x, [2].map(z‸, x))}", "x", "already means"],
  ["a: ${[1].all(i‸, v, true)}", "v", "already means"],
  ["a: ${[1].map(x‸, x)}", "in", "reserved"],
  ["a: ${schema.spec.ima‸ge}", "replicas", "already a field"],
  ["a: ${schema.spec.ima‸ge}", "a b", "no name"],
  ['a: ${we‸b.kind}\n            b: "${web.kind}', "site", "YAML error"],
])("in %s, the name %s is refused", async (line, name, reason) => {
  expect(await renamed(app(line), name)).toContain(reason);
});

test("an iterator is not renamed through an alias that another resource shares", async () => {
  const each = "forEach:\n      - zone: ${[1]}\n    template: { name:";
  const text = rgd(`resources:\n  - id: a\n    ${each} &n "\${zo‸ne}" }\n  - id: b\n    ${each} *n }`);
  expect(await renamed(text, "area")).toContain("alias");
  expect(await renamed(text, "b")).toContain("already a resource");
});

test.each([
  [app("a: ${ser‸vice.kind}"), "rgd.yaml", "- id: service"],
  [app("a: ${schema.spec.ports[0].num‸ber}"), "rgd.yaml", "number: integer | required=true"],
  [app("a: ${sch‸ema.kind}"), "rgd.yaml", "schema:"],
  [
    rgd("resources:\n  - id: a\n    template: { apiVersion: example.com/v2, kind: Buc‸ket }"),
    "crd.yaml",
    "kind: Bucket",
  ],
  [INSTANCE.replace("App", "Te‸am"), "team.yaml", "kind: Team"],
  [`${INSTANCE.replace("App", "Team")}  si‸ze: 1`, "team.yaml", "size: integer"],
])("definition, case %#", async (marked, name, line) => {
  const team = rgd("schema:\n  apiVersion: v1alpha1\n  kind: Team\n  spec:\n    size: integer");
  const { file, offset, workspace } = await at(marked, { files: { "crd.yaml": CRD, "team.yaml": team } });
  const { path = file.path, range } = definitionAt(file, offset, (each) => workspace.documents.text(each));
  const text = workspace.documents.text(path);
  expect(path.endsWith(name)).toBe(true);
  expect(text.slice(text.lastIndexOf("\n", range.start), text.indexOf("\n", range.start)).trim()).toBe(line);
});
