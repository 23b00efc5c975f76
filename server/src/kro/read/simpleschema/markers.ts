import { regexError } from "../../../cel/regex";
import type { Schema } from "../../../kube/schema/schema";
import { code } from "../../../text/words";

/** What a marker adds to its field, or why its value is refused. */
export type MarkerEffect = (Schema & { readonly isRequired?: boolean }) | string;

export interface MarkerDefinition {
  readonly doc: string;
  /** The OpenAPI types that it may stand on. Absent for any. */
  readonly on?: readonly string[];
  /** Its values, when they are few. */
  readonly values?: readonly string[];
  apply(value: string, schema: Schema): MarkerEffect;
}

const BOOLEANS = ["true", "false"];
const isInteger = (text: string): boolean =>
  /^[-+]?\d+$/.test(text) && BigInt.asIntN(64, BigInt(text)) === BigInt(text);
const isNumber = (text: string): boolean => /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text);

/** Go's spellings of a boolean. */
function flag(value: string, whenTrue: MarkerEffect): MarkerEffect {
  if (/^(1|t|T|true|True|TRUE)$/.test(value)) return whenTrue;
  return /^(0|f|F|false|False|FALSE)$/.test(value) ? {} : "takes `true` or `false`";
}

const size = (key: keyof Schema, on: string, doc: string): MarkerDefinition => ({
  doc,
  on: [on],
  apply: (value) => (isInteger(value) ? { [key]: Number(value) } : "takes an integer"),
});

const bound = (key: keyof Schema, doc: string): MarkerDefinition => ({
  doc,
  apply: (value) => (isNumber(value) ? { [key]: Number(value) } : "takes a number"),
});

const withRule = (schema: Schema, rule: string): Schema => ({
  "x-kubernetes-validations": [...(schema["x-kubernetes-validations"] ?? []), { rule }],
});

function listType(type: string, schema: Schema): MarkerEffect {
  const earlier = schema["x-kubernetes-list-type"] ?? type;
  return earlier === type
    ? { "x-kubernetes-list-type": type }
    : `clashes with the list type ${code(earlier)} set before it`;
}

export const IMMUTABLE_RULE = "self == oldSelf";

/** The JSON that kro writes into the CRD as a default. It puts quotes round a string, and escapes nothing. */
export const defaultJson = (value: string, schema: Schema): string => (schema.type === "string" ? `"${value}"` : value);

function parseDefault(value: string, schema: Schema): MarkerEffect {
  if (schema.type === "integer" && !isInteger(value)) return "of an `integer` must be an integer";
  if (schema.type === "number" && !isNumber(value)) return "of a `float` must be a number";
  if (schema.type === "boolean" && typeof flag(value, {}) === "string")
    return "of a `boolean` must be `true` or `false`";
  try {
    return { default: JSON.parse(defaultJson(value, schema)) ?? undefined };
  } catch {
    // kro passes it on unread; the check of the generated CRD reports it.
    return { default: undefined };
  }
}

function parseEnum(value: string, schema: Schema): MarkerEffect {
  const values = value.split(",").map((each) => each.trim());
  if (values.includes("")) return "takes values separated by commas, and none may be empty";
  if (schema.type !== "integer") return { enum: values };
  return values.every(isInteger) ? { enum: values.map(Number) } : "of an `integer` takes only integers";
}

function parsePattern(value: string): MarkerEffect {
  const error = value ? regexError(value) : "it is empty";
  return error ? `takes an RE2 expression: ${error.replace(/\.$/, "")}` : { pattern: value };
}

const LIST_TYPES = ["atomic", "set", "map"];

export const MARKERS: ReadonlyMap<string, MarkerDefinition> = new Map(
  Object.entries<MarkerDefinition>({
    required: {
      doc: "An instance must set the field.",
      values: BOOLEANS,
      apply: (value) => flag(value, { isRequired: true }),
    },
    default: { doc: "The value when an instance leaves the field out.", apply: parseDefault },
    description: { doc: "What the field is for.", apply: (description) => ({ description }) },
    enum: { doc: "The allowed values, separated by commas.", on: ["string", "integer"], apply: parseEnum },
    minimum: bound("minimum", "The least allowed number."),
    maximum: bound("maximum", "The greatest allowed number."),
    minLength: size("minLength", "string", "The fewest characters."),
    maxLength: size("maxLength", "string", "The most characters."),
    pattern: { doc: "An RE2 expression that the value must match.", on: ["string"], apply: parsePattern },
    minItems: size("minItems", "array", "The fewest items."),
    maxItems: size("maxItems", "array", "The most items."),
    uniqueItems: {
      doc: "No item may repeat.",
      on: ["array"],
      values: BOOLEANS,
      apply: (value, schema) => flag(value, listType("set", schema)),
    },
    listType: {
      doc: "How server-side apply merges the list.",
      on: ["array"],
      values: LIST_TYPES,
      apply: (value, schema) =>
        LIST_TYPES.includes(value) ? listType(value, schema) : "takes `atomic`, `set` or `map`",
    },
    listMapKey: {
      doc: "A field that identifies an item, with `listType=map`. It may be repeated.",
      on: ["array"],
      apply(value, schema) {
        const keys = schema["x-kubernetes-list-map-keys"] ?? [];
        return keys.includes(value) ? "repeats a key" : { "x-kubernetes-list-map-keys": [...keys, value] };
      },
    },
    immutable: {
      doc: "The field cannot change once it is set.",
      values: BOOLEANS,
      apply: (value, schema) => flag(value, withRule(schema, IMMUTABLE_RULE)),
    },
    validation: {
      doc: "A CEL test of `self` that the API server runs. It may be repeated.",
      apply: (value, schema) => (value.trim() ? withRule(schema, value) : "takes a CEL rule"),
    },
  }),
);
