import { regexMatches } from "../../cel/regex";
import { code, count, series } from "../../text/words";
import { memberOf, preservesUnknown, type Schema } from "../schema/schema";
import { UNKNOWN_VALUE } from "./unknown";

type Path = readonly (string | number)[];

export interface Violation {
  readonly path: Path;
  readonly keyword: "type" | "enum" | "bounds" | "pattern" | "required" | "unknown-field";
  /** The rest of a sentence whose subject is the value at `path`. */
  readonly message: string;
  /** The schema of that value, or for an unknown field the schema of the object that holds it. */
  readonly schema: Schema;
}

export { UNKNOWN_VALUE };

export function jsonType(value: unknown): string {
  if (value === null) return "null";
  if (Array.isArray(value)) return "array";
  return Number.isInteger(value) ? "integer" : typeof value;
}

const TYPE_WORDS: Readonly<Record<string, string>> = {
  array: "a list",
  object: "a map",
  integer: "an integer",
  null: "null",
};

export const typeWords = (type: string): string => TYPE_WORDS[type] ?? `a ${type}`;

export const admits = (types: readonly string[], type: string): boolean =>
  types.includes(type) || (type === "integer" && types.includes("number"));

/** What the API server would say of `value`, short of running its CEL rules. A null property counts as absent. */
export function violations(value: unknown, schema: Schema, path: Path = []): Violation[] {
  if (value === UNKNOWN_VALUE || value === undefined) return [];
  const fail = (keyword: Violation["keyword"], message: string): Violation => ({ path, keyword, message, schema });
  const types = schema["x-kubernetes-int-or-string"] ? ["integer", "string"] : schema.type ? [schema.type] : [];
  if (value === null && schema.nullable) return [];
  if (types.length > 0 && !admits(types, jsonType(value))) {
    return [fail("type", `must be ${series(types.map(typeWords), "or")}, not ${typeWords(jsonType(value))}`)];
  }
  if (Array.isArray(value)) {
    const { items } = schema;
    const size = outside(value.length, schema.minItems, schema.maxItems, (bound) => count(bound, "item"));
    return [
      ...(size ? [fail("bounds", `must have ${size}`)] : []),
      ...(items ? value.flatMap((item, index) => violations(item, items, [...path, index])) : []),
    ];
  }
  if (typeof value === "object" && value !== null)
    return objectViolations(new Map(Object.entries(value)), schema, path);
  const problem = scalarProblem(value, schema);
  return problem ? [fail(...problem)] : [];
}

function scalarProblem(value: unknown, schema: Schema): [Violation["keyword"], string] | undefined {
  if (schema.enum && !schema.enum.includes(value)) {
    return [
      "enum",
      `must be ${series(
        schema.enum.map((each) => code(String(each))),
        "or",
      )}`,
    ];
  }
  if (typeof value === "number") {
    const bound = outside(value, schema.minimum, schema.maximum, String);
    return bound ? ["bounds", `must be ${bound}`] : undefined;
  }
  if (typeof value !== "string") return undefined;
  const bounded = schema.minLength !== undefined || schema.maxLength !== undefined;
  const length =
    bounded && outside([...value].length, schema.minLength, schema.maxLength, (bound) => count(bound, "character"));
  if (length) return ["bounds", `must have ${length}`];
  const { pattern, matcher } = schema;
  // A CRD may have a key of that name too.
  const matches = pattern && (matcher instanceof RegExp ? matcher.test(value) : regexMatches(pattern, value));
  return pattern && matches === false ? ["pattern", `must match ${code(pattern)}`] : undefined;
}

function outside(amount: number, least: number | undefined, most: number | undefined, say: (bound: number) => string) {
  if (least !== undefined && amount < least) return `at least ${say(least)}`;
  return most !== undefined && amount > most ? `at most ${say(most)}` : undefined;
}

function objectViolations(members: Map<string, unknown>, schema: Schema, path: Path): Violation[] {
  const missing = (schema.required ?? []).filter((name) => (members.get(name) ?? null) === null);
  const found: Violation[] = [];
  if (missing.length > 0)
    found.push({ path, keyword: "required", message: `lacks ${series(missing.map(code))}`, schema });
  const closed = !schema.incomplete && !preservesUnknown(schema) && schema.additionalProperties !== true;
  for (const [name, value] of members) {
    const member = memberOf(schema, name);
    if (member && value !== null) found.push(...violations(value, member, [...path, name]));
    else if (!member && closed) {
      found.push({ path: [...path, name], keyword: "unknown-field", message: "is not a declared field", schema });
    }
  }
  return found;
}
