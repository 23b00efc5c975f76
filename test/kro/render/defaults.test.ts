import { expect, test } from "vitest";
import { withDefaults } from "../../../server/src/kube/schema/defaults";

const port = { type: "integer", default: 80 };
const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });

test.each([
  ["an absent field", {}, object({ port }), { port: 80 }],
  ["a null field", { port: null }, object({ port }), { port: 80 }],
  ["a zero, which stays", { port: 0 }, object({ port }), { port: 0 }],
  ["a null with no default", { name: null }, object({ name: { type: "string" } }), {}],
  ["a nullable null", { port: null }, object({ port: { ...port, nullable: true } }), { port: null }],
  ["an undeclared null", { other: null }, object({}), { other: null }],
  ["an absent parent", {}, object({ web: object({ port }) }), {}],
  ["a defaulted parent", {}, object({ web: object({ port }, { default: {} }) }), { web: { port: 80 } }],
  ["list items", [{}, null], { type: "array", items: object({ port }) }, [{ port: 80 }, null]],
  ["null list items with a default", [null, 1], { type: "array", items: port }, [80, 1]],
  ["map values", { a: {}, b: null }, { type: "object", additionalProperties: object({ port }) }, { a: { port: 80 } }],
  ["a field named like Object's", {}, object({ constructor: port }), { constructor: 80 }],
])("defaulting %s", (_, value, schema, expected) => {
  const before = structuredClone(value);
  expect(withDefaults(value, schema)).toEqual(expected);
  expect(value).toEqual(before);
});
