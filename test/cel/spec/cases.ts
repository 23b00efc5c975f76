import {
  getCheckingSuite,
  getComprehensionSuite,
  getConformanceSuite,
  getParsingSuite,
} from "@bufbuild/cel-spec/testdata/tests.js";
import { expect } from "vitest";
import { check } from "../../../server/src/cel/checker";
import { createEnvironment } from "../../../server/src/cel/environment";
import { bindings, encoders, twoVariable } from "../../../server/src/cel/libraries/extensions";
import { optionals } from "../../../server/src/cel/libraries/optionals";
import { standard } from "../../../server/src/cel/libraries/standard";
import { strings } from "../../../server/src/cel/libraries/strings";
import { plainNames } from "../../../server/src/cel/libraries/validation";
import { parse } from "../../../server/src/cel/parser";
import * as types from "../../../server/src/cel/types";

const flatten = (suite, parent = "") => [
  ...suite.tests.map((item) => ({ ...item, ...item.original, id: `${parent}${suite.name}/${item.name}` })),
  ...suite.suites.flatMap((child) => flatten(child, `${parent}${suite.name}/`)),
];

export const CASES = [getParsingSuite(), getCheckingSuite(), getComprehensionSuite(), getConformanceSuite()].flatMap(
  (suite) => flatten(suite),
);

/** The libraries that the suites' types and errors were recorded with. */
export const RECORDED = [standard, plainNames, optionals, strings, bindings, encoders];
export const FULL = [...RECORDED, twoVariable];

const PRIMITIVES = [undefined, types.BOOL, types.INT, types.UINT, types.DOUBLE, types.STRING, types.BYTES];

function typeOf({ typeKind: { case: kind, value } }) {
  if (kind === "primitive") return PRIMITIVES[value];
  if (kind === "listType") return types.listOf(typeOf(value.elemType));
  if (kind === "mapType") return types.mapOf(typeOf(value.keyType), typeOf(value.valueType));
  if (kind === "typeParam") return { kind: "parameter", name: value };
  if (kind === "wellKnown") return [undefined, types.DYN, types.TIMESTAMP, types.DURATION][value];
  if (kind !== "abstractType") return { kind };
  const parameters = value.parameterTypes.map(typeOf);
  return value.name === "optional_type"
    ? types.optionalOf(parameters[0])
    : { kind: "opaque", name: value.name, parameters };
}

function declarationOf({ name, declKind }) {
  const overloads = declKind.value.overloads.map(({ params, resultType, isInstanceFunction }) => {
    const parameters = params.map((type) => ({ name: "value", type: typeOf(type) }));
    return {
      receiver: isInstanceFunction ? parameters.shift().type : undefined,
      parameters,
      result: typeOf(resultType),
    };
  });
  return { kind: "function", name, doc: "", overloads };
}

export function compile({ expr, typeEnv }, libraries, undeclared) {
  const declarations = typeEnv.filter(({ declKind }) => declKind.case === "function").map(declarationOf);
  const environment = createEnvironment([...libraries, { declarations }]);
  const variable = (name) => {
    const declared = typeEnv.find((item) => item.name === name && item.declKind.case === "ident");
    return declared ? typeOf(declared.declKind.value.type) : undeclared?.(name);
  };
  const { root, errors } = parse(expr);
  const checked = check(root, environment, variable);
  return { root, environment, checked, errors: [...errors, ...checked.errors] };
}

const declares = (item, pattern) =>
  pattern.test(JSON.stringify(item.typeEnv, (_, value) => (typeof value === "bigint" ? 0 : value)));

export const OUT_OF_SCOPE = {
  "protobuf messages, enums and wrappers": (item) =>
    item.id.includes("/enums/") ||
    /TestAllTypes|GlobalEnum|\bproto[23]?\b|protobuf\.(?!(Duration|Timestamp)\b(?!\{))/.test(item.expr) ||
    declares(item, /"(messageType|wrapper)"/),
  "extensions that kro does not load": ({ id }) => /\/(math|block|proto2)_ext\//.test(id),
  "containers and dotted variable names": (item) =>
    item.container !== "" || item.typeEnv.some(({ name }) => name.includes(".")),
};

/** Prints the tally, and requires that exactly the cases in `known` differ, and that they are under 1%. */
export function score(title, cases, exclusions, difference, known = []) {
  const excluded = {};
  const applicable = cases.filter((item) => {
    const reason = Object.keys(exclusions).find((name) => exclusions[name](item));
    if (reason) excluded[reason] = (excluded[reason] ?? 0) + 1;
    return !reason;
  });
  const misses = applicable.map((item) => ({ item, found: difference(item) })).filter(({ found }) => found);
  console.info(`${title}: ${applicable.length - misses.length} of ${applicable.length}. Excluded:`, excluded);
  const details = misses.map(({ item, found }) => `${item.id}: ${item.expr}: ${found}`).join("\n");
  expect(
    misses.map(({ item }) => item.id),
    details,
  ).toEqual(known);
  expect(misses.length).toBeLessThan(applicable.length / 100);
}
