import { describe, expect, test } from "vitest";
import { check } from "../../../server/src/cel/checker";
import { fromJson } from "../../../server/src/cel/evaluation/from-json";
import { parse } from "../../../server/src/cel/parser";
import { BYTES, DOUBLE, INT, listOf, STRING } from "../../../server/src/cel/types";
import { CONDITION, environmentOf } from "../../../server/src/kro/library";
import { evaluateInKro } from "../../../server/src/kro/library/evaluate";
import { OMIT, toJson } from "../../../server/src/kro/library/to-json";
import { validationEnvironment } from "../../../server/src/kube/validation/cel-rules";
import { marked, struct } from "../../cel/support";
import { compile, LIBRARIES, run } from "./playground";

const NEWEST = [...LIBRARIES, "deepMerge", "jsonEncode"];

test("an environment has only the libraries asked for, and is built once", () => {
  expect(environmentOf(["standard"]).has("omit")).toBe(false);
  expect(environmentOf(["standard", "omit"])).toBe(environmentOf(["standard", "omit"]));
  expect(compile("json.marshal(1)", ["standard"]).errors).toMatchObject([
    { code: "unknown-function", name: "json.marshal" },
  ]);
});

describe("runtime.newCondition", () => {
  test("its keys are not names", () => {
    const { checked, errors } = compile("runtime.newCondition({type: schema.kind, status: 'True'})");
    expect(errors).toEqual([]);
    expect(checked.type).toBe(CONDITION);
    expect(checked.free.map(({ name }) => name)).toEqual(["runtime", "schema"]);
  });

  test.each([
    ["{«'type'»: 'A', 'status': 'True'}", "without quotes"],
    ["«{type: 'A'}»", "needs `status`"],
    ["{type: 'A', status: 'True', «note»: ''}", "only the keys"],
    ["{type: 'A', «type»: 'B', status: 'True'}", "twice"],
    ["«schema.spec.tags»", "map literal"],
  ])("refuses %s", (argument, words) => {
    const { text, range } = marked(`runtime.newCondition(${argument})`);
    expect(compile(text).errors).toMatchObject([{ range, message: expect.stringContaining(words) }]);
  });
});

test.each([
  ["type(self) == string && 1 < 2.0 && .self == ''", true],
  ["type(ip(self)) == net.IP && sets.contains([1], [1])", true],
  ["!format.dns1123Label().validate(self).hasValue() && isSemver(self, true)", true],
  ["'%s %d'.format(['a', 1]) == self", true],
  ["'%f'.format([1]) == self", false],
  ["[1, dyn(1)].size() == 2", false],
  ["self.matches('(')", false],
  ["duration('x') > duration('1s')", false],
  ["timestamp('x') == timestamp(1)", false],
  ["[2, 1].sort() == [1, 2]", false],
  ["self.reverse() == self", false],
  ["cel.bind(x, 1, x == 1)", false],
])("the API server compiles %s: %s", (rule, accepted) => {
  const { errors } = check(parse(rule).root, validationEnvironment(), (name) => (name === "self" ? STRING : undefined));
  expect(errors).toHaveLength(accepted ? 0 : 1);
});

test.each([
  ["{'a': omit(), 'b': [omit()]}", { a: OMIT, b: [OMIT] }],
  ["[9007199254740991, 9007199254740993]", [9007199254740991, 9007199254740993n]],
  ["{'a': {'x': 1}, 'b': [1]}.deepMerge({'a': {'y': 2}, 'b': [2]})", { a: { x: 1, y: 2 }, b: [2] }],
  ["json.encode([duration('1m'), 9007199254740993])", '["60s","9007199254740993"]'],
  ["runtime.condition({'status': {'conditions': [{'type': 'A', 'status': 'True'}]}}, 'A').status", "True"],
  ["schema.spec.absent == '' || true", true],
])("%s gives %o", (text, value) => {
  expect(run(compile(text, NEWEST))).toEqual({ ok: true, value });
});

test("a missing field is told from other failures, with its node", () => {
  const { text, range } = marked("'a' + «schema.spec.absent».trim()");
  expect(run(compile(text)).failure).toMatchObject({ kind: "missing", node: range });
  expect(run(compile("1 / 0")).failure.kind).toBe("error");
});

test("a failure does not repeat the string that it could not read", () => {
  expect(run(compile("int(schema.spec.db.host)")).failure.message).toBe("The string is not an int.");
});

describe("reading an object", () => {
  const type = struct("Thing", {
    a__dash__b: INT,
    data: BYTES,
    share: DOUBLE,
    nothing: STRING,
    set: { ...listOf(INT), uniqueBy: [] },
    env: { ...listOf(struct("Variable", { name: STRING, value: INT })), uniqueBy: ["name"] },
  });
  const object = { "a-b": 1, data: "aGk=", share: 2, nothing: null, set: [1, 2], env: [{ name: "a", value: 1 }] };

  test.each([
    ["it.a__dash__b", 1],
    ["string(it.data)", "hi"],
    ["it.share / 4.0", 0.5],
    ["has(it.nothing)", false],
    ["it.set + [2, 3]", [1, 2, 3]],
    ["it.set == [2, 1]", true],
    ["size(it.env + it.env)", 1],
    ["it", object],
  ])("%s gives %j", (text, value) => {
    const [{ root }, environment] = [parse(text), environmentOf(LIBRARIES)];
    const outcome = evaluateInKro({ root, environment, checked: check(root, environment, () => type) }, () =>
      fromJson(object, type),
    );
    expect(toJson(outcome.value)).toEqual({ ok: true, value });
  });
});
