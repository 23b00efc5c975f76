import { expect, test } from "vitest";
import { OpenApi } from "../../server/src/kube/schema/openapi";

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const tree = { group: "example.com", version: "v1", kind: "Tree" };

test("a wrapped reference keeps its own description, and a bare one takes its target's", () => {
  const { properties } = new OpenApi({
    Tree: {
      "x-kubernetes-group-version-kind": [tree],
      properties: { wrapped: { allOf: [ref("Leaf")], description: "Mine." }, bare: ref("Leaf") },
    },
    Leaf: { type: "string", description: "A leaf." },
  }).kind(tree);
  expect(properties).toEqual({
    wrapped: { type: "string", description: "Mine." },
    bare: { type: "string", description: "A leaf." },
  });
});

test("references are followed under every keyword that holds a schema", () => {
  const of = (leaf) => ({ items: leaf, additionalProperties: leaf, not: leaf, oneOf: [leaf], anyOf: [leaf] });
  const openApi = new OpenApi({ All: of(ref("Leaf")), Leaf: { type: "string" } });
  expect(openApi.definition("All")).toEqual(of({ type: "string" }));
});

test("a cycle becomes a finite graph", () => {
  const node = new OpenApi({
    Node: { properties: { next: { allOf: [ref("Node")] }, all: { items: ref("Node") } } },
  }).definition("Node");
  expect(node.properties.next.properties).toBe(node.properties);
  expect(node.properties.all.items.properties).toBe(node.properties);
});

test("a reference to nothing, or only to itself, allows anything", () => {
  const openApi = new OpenApi({ Dangling: ref("constructor"), Loop: ref("Loop") });
  expect(openApi.definition("Dangling")).toEqual({});
  expect(openApi.definition("Loop")).toEqual({});
  expect(openApi.kind(tree)).toBeUndefined();
});

test("properties may be named like keywords and like Object's members", () => {
  const properties = Object.fromEntries(["$ref", "__proto__", "items"].map((name) => [name, ref("Leaf")]));
  const schema = new OpenApi({ Odd: { properties }, Leaf: { type: "string" } }).definition("Odd");
  expect(Object.entries(schema.properties).map(([name, { type }]) => `${name} ${type}`)).toEqual([
    "$ref string",
    "__proto__ string",
    "items string",
  ]);
});
