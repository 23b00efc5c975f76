import { withDefaults } from "../../kube/schema/defaults";
import { memberOf, type Schema } from "../../kube/schema/schema";
import { brokenRules } from "../../kube/validation/cel-rules";
import { violations } from "../../kube/validation/validate";
import { type Data, isData, mapValues } from "../render/data";
import { sampleOf } from "../render/starter";

/** Why the API server would refuse a value. */
export function faultsOf(value: unknown, schema: Schema) {
  const filled = withDefaults(value, schema);
  const found = violations(filled, schema);
  return found.length > 0 ? found : brokenRules(filled, schema);
}

/** A sample that passes patterns and CEL rules, if a short search finds one. An optional field that cannot is left out. */
export const validSample = (schema: Schema): unknown => repaired(sampleOf(schema, ""), schema);

const isValid = (value: unknown, schema: Schema): boolean => faultsOf(value, schema).length === 0;

function repaired(sample: unknown, schema: Schema): unknown {
  if (isValid(sample, schema)) return sample;
  const value = withRepairedParts(sample, schema);
  if (isValid(value, schema)) return value;
  for (const other of alternatives(value, schema)) if (isValid(other, schema)) return other;
  return value;
}

function withRepairedParts(value: unknown, schema: Schema): unknown {
  if (Array.isArray(value)) return value.map((item) => repaired(item, schema.items ?? {}));
  if (!isData(value)) return value;
  const members = mapValues(value, (member, key) => repaired(member, memberOf(schema, key) ?? {}));
  return only(members, (key) => schema.required?.includes(key) || isValid(members[key], memberOf(schema, key) ?? {}));
}

const only = (data: Data, keep: (key: string) => boolean): Data =>
  Object.fromEntries(Object.entries(data).filter(([key]) => keep(key)));

/** Values near this one. In a struct, one field changes at a time. */
function* alternatives(value: unknown, schema: Schema): Generator<unknown> {
  if (Array.isArray(value)) {
    const { items = {} } = schema;
    // Items that differ, for a list that may not repeat.
    const distinct = new Set([value[0], ...scalars(items)].filter((item) => isValid(item, items)));
    yield [...distinct].slice(0, value.length);
  } else if (isData(value)) {
    const isRequired = (key: string) => schema.required?.includes(key) ?? false;
    for (const key of Object.keys(value)) {
      if (!isRequired(key)) yield only(value, (other) => other !== key);
      for (const member of scalars(memberOf(schema, key) ?? {})) yield { ...value, [key]: member };
    }
    yield only(value, isRequired);
  } else yield* scalars(schema);
}

function scalars(schema: Schema): readonly unknown[] {
  const { type, pattern, minLength = 0 } = schema;
  if (schema.enum) return schema.enum;
  if (type === "boolean") return [true, false];
  // A rule usually names the values that it wants, or their bounds.
  const rules = (schema["x-kubernetes-validations"] ?? []).map(({ rule }) => rule).join(" ");
  if (type === "integer" || type === "number") {
    const named = (rules.match(/-?\d+/g) ?? []).map(Number);
    return [...named, Math.ceil(schema.minimum ?? 1)].flatMap((each) => [each, each + 1, each - 1]);
  }
  if (type !== "string") return [];
  const quoted = Array.from(rules.matchAll(/(["'])(.*?)\1/g), (match) => match[2] ?? "");
  return ["example", ...quoted, ...(pattern ? matches(pattern, minLength) : [])];
}

/** Generating takes as long as the text is, and nested counts multiply. */
const MOST_CHOICES = 2000;

/** Texts that a pattern matches, the same ones each time. */
function matches(pattern: string, minLength: number): string[] {
  const RandExp: typeof import("randexp") = require("randexp");
  return [1, 0, 3, minLength].flatMap((repeats) =>
    [0, 1].flatMap((offset) => {
      let choices = 0;
      try {
        const generator = new RandExp(pattern.replace(/^\(\?i\)/, ""));
        generator.max = Math.min(repeats, MOST_CHOICES / 4);
        generator.randInt = (from, to) => {
          if (++choices > MOST_CHOICES) throw new RangeError("The text is too long.");
          return to - from === generator.max ? to : Math.min(from + offset, to);
        };
        return generator.gen();
      } catch {
        // It may also be RE2 syntax that JavaScript lacks.
        return [];
      }
    }),
  );
}
