import { isDeepStrictEqual } from "node:util";
import { test } from "vitest";
import { EntryMap, isBytes, isList, isMap, TypeValue, typeName, Uint } from "../../../server/src/cel/evaluation/values";
import { evaluate } from "../../../server/src/cel/evaluator";
import { parse } from "../../../server/src/cel/parser";
import { typeText } from "../../../server/src/cel/type-text";
import { DYN } from "../../../server/src/cel/types";
import { CASES, compile, FULL, OUT_OF_SCOPE, RECORDED, score } from "./cases";
import { bare, dump } from "./dump";

const OTHER_PARSER_SETTINGS = {
  "recorded with a nesting limit of 32": ({ error }) => /recursion (limit|depth) exceeded/.test(error ?? ""),
  "recorded with the one-variable existsOne, which kro lacks": ({ id }) => /^parsing\/.*\.existsOne\(/.test(id),
  "recorded with optional syntax off": ({ error }) => /unsupported syntax '[.[]?\?'/.test(error ?? ""),
};

test("the parser gives cel-go's tree, or refuses what cel-go refuses", () => {
  score("Trees", CASES, OTHER_PARSER_SETTINGS, (item) => {
    const { root, errors } = parse(item.expr);
    if (item.ast)
      return errors[0]?.message ?? (dump(root) === bare(item.ast) ? undefined : `${dump(root)} for ${bare(item.ast)}`);
    // A malformed macro is a syntax error to cel-go, and the checker's to us.
    const malformed = compile(item, RECORDED).errors.some(({ code }) => code === "invalid-call");
    return errors.length > 0 || malformed ? undefined : item.error;
  });
});

test("the checker gives cel-go's type, or an error where cel-go has one", () => {
  const cases = CASES.filter(({ ast }) => ast);
  const exclusions = {
    ...OUT_OF_SCOPE,
    "names that the suite uses without declaring": ({ id, expr }) =>
      id.startsWith("checking/") && /\b(i[siuzdxb]|fg_s)\b/.test(expr),
  };
  // cel-go types this, and then refuses to make a program of it.
  const known = ["conformance/fields/qualified_identifier_resolution/map_key_null"];
  score(
    "Types",
    cases,
    exclusions,
    (item) => {
      const { checked, errors } = compile(item, RECORDED);
      const ours = errors.length > 0 ? undefined : typeText(checked.type);
      return ours === item.type?.replaceAll("optional_type", "optional")
        ? undefined
        : `${ours ?? errors[0].code} for ${item.type ?? item.error}`;
    },
    known,
  );
});

function valueFrom({ kind: { case: kind, value } }) {
  if (kind === "nullValue") return null;
  if (kind === "uint64Value") return new Uint(value);
  if (kind === "typeValue") return new TypeValue(value);
  if (kind === "listValue") return value.values.map(valueFrom);
  if (kind === "mapValue")
    return new EntryMap(value.entries.map((entry) => [valueFrom(entry.key), valueFrom(entry.value)]));
  return value;
}

/** Unlike CEL's equality, this tells `1` from `1.0`. */
function exact(value) {
  if (isList(value)) return value.map(exact);
  if (isMap(value)) return new Set(Array.from(value.entries(), exact));
  return `${typeName(value)} ${isBytes(value) ? [...value] : (value?.identity ?? value)}`;
}

function expectation({ resultMatcher: { case: kind, value } }) {
  if (kind === "evalError" || kind === "anyEvalErrors") return "failure";
  return exact(kind ? valueFrom(kind === "typedResult" ? value.result : value) : true);
}

/** The specification wants a failure. cel-go 0.27 gives a value, and so do we. */
const CEL_GO_DEPARTS = [
  "fields/qualified_identifier_resolution/map_key_float",
  "fields/qualified_identifier_resolution/map_value_repeat_key",
  "fields/qualified_identifier_resolution/map_value_repeat_key_heterogeneous",
  "optionals/optionals/map_null_entry_no_such_key",
  "optionals/optionals/map_present_key_invalid_field",
  "string_ext/value_errors/indexof_out_of_range",
  "string_ext/value_errors/lastindexof_out_of_range",
].map((id) => `conformance/${id}`);

test("the evaluator gives the specification's value, or fails where that does", () => {
  const cases = CASES.filter(({ id, checkOnly }) => id.startsWith("conformance/") && !checkOnly);
  const exclusions = {
    ...OUT_OF_SCOPE,
    "field names in backticks": ({ expr }) => expr.includes(".`"),
    "meant to run unchecked, and ill-typed": (item) =>
      item.disableCheck && compile(item, FULL).checked.errors.some(({ code }) => code !== "unknown-name"),
  };
  score(
    "Values",
    cases,
    exclusions,
    (item) => {
      const program = compile(item, FULL, (name) => (name in item.bindings ? DYN : undefined));
      if (program.errors.length > 0 && !item.disableCheck) return program.errors[0].code;
      const outcome = evaluate(program, (name) => item.bindings[name] && valueFrom(item.bindings[name].kind.value));
      const ours = outcome.ok ? exact(outcome.value) : "failure";
      return isDeepStrictEqual(ours, expectation(item))
        ? undefined
        : `${outcome.failure?.message ?? ours} for ${expectation(item)}`;
    },
    CEL_GO_DEPARTS,
  );
});
