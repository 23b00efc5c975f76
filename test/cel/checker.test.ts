import { expect, test } from "vitest";
import { check } from "../../server/src/cel/checker";
import { createEnvironment } from "../../server/src/cel/environment";
import { bindings, encoders, lists, twoVariable } from "../../server/src/cel/libraries/extensions";
import { kubernetesLists, regex } from "../../server/src/cel/libraries/kubernetes";
import { optionals } from "../../server/src/cel/libraries/optionals";
import { standard } from "../../server/src/cel/libraries/standard";
import { strings } from "../../server/src/cel/libraries/strings";
import { parse } from "../../server/src/cel/parser";
import { typeText } from "../../server/src/cel/type-text";
import { DYN, INT, listOf, mapOf, STRING, UNKNOWN } from "../../server/src/cel/types";
import { marked, struct } from "./support";

const environment = createEnvironment([
  standard,
  optionals,
  strings,
  lists,
  twoVariable,
  bindings,
  encoders,
  kubernetesLists,
  regex,
]);
const variables = new Map([
  [
    "app",
    struct("App", { name: STRING, ports: listOf(INT), tags: mapOf(STRING, STRING), free: struct("Free", {}, true) }),
  ],
  ["d", DYN],
  ["u", UNKNOWN],
]);
const checked = (text) => check(parse(text).root, environment, (name) => variables.get(name));

function expectType(text, type) {
  const result = checked(text);
  expect(result.errors).toEqual([]);
  expect(typeText(result.type)).toBe(type);
}

test.each([
  ["app.?tags.tier", "optional(string)"],
  ["app.free.anything", "dyn"],
  ["[1, 'a']", "list(dyn)"],
  ["[[], [1]]", "list(list(int))"],
  ["true ? app : null", "App"],
  ["d[0]", "dyn"],
  ["app.tags.filter(k, true)", "list(string)"],
  ["app.ports.transformMapEntry(i, p, {string(p): i})", "map(string, int)"],
  ["app.ports.first().optMap(p, [p])", "optional(list(int))"],
  ["cel.bind(app, 1, app)", "int"],
  ["!!5", "int"],
  ["app.ports.all(p, p < 2.5) && 1 < 2.5", "bool"],
])("%s is %s", expectType);

test.each([
  ["u.a.?b[0]", "unknown"],
  ["u.?a.orValue(1)", "unknown"],
  ["u.map(x, x.a)", "list(unknown)"],
  ["u.first()", "optional(unknown)"],
  ["u.sortBy(x, x)", "list(unknown)"],
  ["u.map(x, x).sum()", "unknown"],
  ["u + u", "unknown"],
  ["u + 'a'", "string"],
  ["true ? 1 : u", "unknown"],
  ["[1, u, 'a']", "list(unknown)"],
  ["[?u]", "list(unknown)"],
  ["string(u)", "string"],
  ["u == 1 && u", "bool"],
  ["dyn(u)", "dyn"],
  ["'%d'.format([u])", "string"],
])("with no schema, %s is %s", expectType);

test.each([
  ["«ap».name.size() + 1", "unknown-name"],
  ["«ap».ports.map(p, p.x).join()", "unknown-name"],
  ["type(d) == «string»", "unknown-name"],
  ["«app.nmae».size() > 1", "unknown-field"],
  ["has(«app.name.x»)", "unknown-field"],
  ["«math.abs(1)» + 1", "unknown-function"],
  ["«sets.contains([1], [1])»", "unknown-function"],
  ["«app.ports.some(p, p > 1)»", "unknown-function"],
  ["(«app.name + 1») * 2", "no-overload"],
  ["«1 < 2.5»", "no-overload"],
  ["«true ? 1 : 'a'»", "no-overload"],
  ["«app.name» ? 1 : 2", "wrong-type"],
  ["true && «1»", "wrong-type"],
  ["«app.name».map(c, c.x)", "wrong-type"],
  ["app.ports.filter(p, «p»)[0].x", "wrong-type"],
  ["app.ports.sortBy(p, «[p]»)", "wrong-type"],
  ["[?«1»]", "wrong-type"],
  ["has(«app.tags['a']»)", "invalid-call"],
  ["app.ports.map(«p.x», p)", "invalid-call"],
  ["app.ports.«map»(p)", "invalid-call"],
  ["app.tags.all(k, «k», true)", "invalid-call"],
  ["'%s %s'.format(«[1]»)", "invalid-call"],
  ["'%d'.format([«'a'»])", "invalid-call"],
  ["«'%y'».format([1])", "invalid-call"],
  ["app.name.find(«'(?=a)'»)", "invalid-call"],
  ["d[«null»]", "invalid-call"],
])("%s has the one error %s", (source, code) => {
  const { text, range } = marked(source);
  const found = checked(text).errors.map((error) => [
    error.code,
    (error.range ?? error.node).start,
    (error.range ?? error.node).end,
  ]);
  expect(found).toEqual([[code, range.start, range.end]]);
});

test("independent errors are all reported, in source order", () => {
  expect(checked("a.contains(b) || app.c").errors.map(({ node }) => node.name ?? node.field.text)).toEqual([
    "a",
    "b",
    "c",
  ]);
});

test.each(["app.", "app.?", "1 + ", "app.ports.map(p, ", "app.name.substring(1, ", "has(app.", "[app.name, "])(
  "half-typed %j adds no error, and keeps its types",
  (text) => {
    const { errors, types } = checked(text);
    expect(errors).toEqual([]);
    expect([...types.values()].map(typeText)).toContain(text.includes("app") ? "App" : "int");
  },
);

test("names are told apart: free, bound, and namespaces", () => {
  const text = "app.ports.map(app, base64.encode(bytes(string(app)) + d))";
  const { free, bindings: uses, locals, calls } = checked(text);
  expect(free.map(({ name }) => name)).toEqual(["app", "d"]);
  expect([...uses].map(([use, declaration]) => [use.start, declaration.start])).toEqual([
    [text.lastIndexOf("app"), 14],
  ]);
  expect(locals.map(({ scope }) => scope)).toEqual([{ start: 17, end: text.length }]);
  expect([...calls.values()]).toEqual(["map", "base64.encode", "bytes", "string"]);
});

test("an environment lists what can be called where", () => {
  const names = (declarations) => declarations.map(({ name }) => name);
  expect(environment.namespaces()).toEqual(["optional", "strings", "lists", "cel", "base64"]);
  expect(names(environment.inNamespace("base64"))).toEqual(["base64.encode", "base64.decode"]);
  expect(names(environment.globals())).toEqual(expect.arrayContaining(["has", "size", "string"]));
  expect(names(environment.globals())).not.toContain("split");
  expect(names(environment.methodsOf(listOf(INT)))).toEqual(expect.arrayContaining(["map", "sum", "first"]));
  expect(names(environment.methodsOf(listOf(INT)))).not.toContain("join");
  expect(environment.methodsOf(STRING).find(({ name }) => name === "size").overloads).toHaveLength(1);
});
