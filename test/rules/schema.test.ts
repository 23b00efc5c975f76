import { describe, test } from "vitest";
import { expectClean, expectFindings, rgd } from "../support/findings";
import { graph } from "./support";

const TYPES = "  types:\n    Port:\n      name: string | required=true\n      number: integer\n";
const field = (declaration, types = TYPES) => rgd(`schema:\n  spec:\n    field: ${declaration}\n${types}`);

test.each([
  ["«int»", "invalid-type", "field: integer"],
  ["«string[]» | default=[]", "invalid-type", "field: '[]string | default=[]'"],
  ["«int[][]»", "invalid-type", "'[][]integer'"],
  ['"[]«Prot»"', "invalid-type", "[]Port"],
  ["«map[integer]»string", "invalid-type", undefined],
  ["«bool» | default=true", "invalid-type", "boolean | default"],
  ["string | «requried»=true", "invalid-marker", "required=true"],
  ["string | «required» default=a", "invalid-marker", "required=true default=a"],
  ["string | required=true «| »default=a", "invalid-marker", "required=true default=a"],
  ["string | description=The «long text»", "invalid-marker", 'description="The long text"'],
  ['string | description=«"open»', "invalid-marker", undefined],
  ["string« |»", "invalid-marker", "field: string\n"],
  ["«>»\n      string | default=a", "invalid-marker", ">-"],
  ["integer | «minLength»=1", "invalid-marker", undefined],
  ["integer | default=«30d»", "invalid-marker", undefined],
  ['string | pattern=«"(?=a)"»', "invalid-marker", undefined],
  ["integer | minimum=5 «default=1»", "invalid-default", undefined],
  ["boolean | «default=True»", "invalid-default", undefined],
  ["'[]string | «default=[1]»'", "invalid-default", undefined],
  ["Port | «default={}»", "invalid-default", undefined],
  ['string | «default=""» validation="size(self) > 0"', "invalid-default", undefined],
  ['string | validation="self «>» 0"', "invalid-validation", undefined],
  ['object | validation="has(self.«a»)"', "invalid-validation", undefined],
  ['"[]Port | «uniqueItems=true»"', "invalid-list-type", undefined],
  ['"[]Port | listType=map «listMapKey=number»"', "invalid-list-type", undefined],
  ['"[]Port | «listMapKey=name»"', "invalid-list-type", undefined],
])("%s is %s", (declaration, rule, becomes) =>
  expectFindings(field(declaration), [{ rule: `schema/${rule}`, becomes }]),
);

test.each([
  'string | default="a | b" description="say \\"hi\\" [now" pattern="^[a-z |]+$"',
  "'map[string][]integer | default={\"a\": [1, 2]}'",
  '"[]Port | listType=map listMapKey=name"',
  "integer | default=1 default=7 minimum=5",
  'Port | validation="self.number > 0.5" immutable=true',
])("%s is valid", (declaration) => expectClean(field(declaration)));

test("a default that repeats an item is accepted, and then refuses the instances that rely on it", () =>
  expectFindings(field(`'[]string | uniqueItems=true «default=["a","a"]»'`), [
    { rule: "schema/invalid-default", severity: "warning", message: "each instance that relies" },
  ]));

describe("custom types", () => {
  test("a cycle is reported once", () =>
    expectFindings(field("A", "  types:\n    A: { b: B }\n    B: { a: «A» }\n"), [
      { rule: "schema/invalid-type", message: "`A` → `B` → `A`" },
    ]));

  test("an old value cannot be found in a plain list", () =>
    expectFindings(field('"[]A"', "  types:\n    A:\n      b: string | «immutable=true»\n"), [
      "schema/invalid-validation",
    ]));

  test("what never reaches the CRD is not held to the API server's rules", () =>
    expectClean(
      field("A | default=7", "  types:\n    A: integer | minimum=5 default=1\n    B: integer | minimum=5 default=1\n"),
    ));
});

describe("status", () => {
  const status = (text) => graph("", { schema: `status:\n  ${text}` });
  const condition = (fields) => `'\${runtime.newCondition({${fields}})}'`;

  test.each([
    ["a: «string»", "constant-status"],
    ["a: { b: [«1»] }", "constant-status"],
    ['a: «${"fixed"}»', "constant-status"],
    ["conditions: «${web.status.conditions}»", "invalid-condition"],
    ['conditions: ["${«web.kind»}"]', "invalid-condition"],
    [`conditions: [${condition('type: "A", status: «"true"»')}]`, "invalid-condition"],
    [
      `conditions: [${condition('type: "A", status: "True"')}, ${condition('type: «"A"», status: "False"')}]`,
      "invalid-condition",
    ],
  ])("%s", (text, rule) => expectFindings(status(text), [`schema/${rule}`]));
});
