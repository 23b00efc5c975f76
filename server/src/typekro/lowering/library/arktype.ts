import type ts from "typescript";
import { regexError } from "../../../cel/regex";
import { code } from "../../../text/words";
import { type Call, valuesOf } from "../../values/frame";
import { ANY, type Field, type Shape } from "../../values/shape";
import type { Value } from "../../values/types";
import { listOf, stringOf, UNKNOWN } from "../../values/values";
import { flagsOf } from "../placeholders/patterns";

const DEEPEST = 32;
const QUOTED = /"[^"]*"|'[^']*'/g;

export function shapeOf(definition: Value | undefined, depth = 0): Shape {
  if (!definition || depth > DEEPEST) return ANY;
  if (definition.kind === "shape") return definition.shape;
  if (definition.kind === "api" && definition.owner === "arktype") return parse(definition.name.replace(/^type\./, ""));
  if (definition.kind === "plain") return parse(stringOf(definition) ?? "", definition.literal);
  if (definition.kind === "pattern") return patterned(definition.source);
  if (definition.kind === "list") {
    const [first, operator, second] = definition.items.map(({ value }) => value);
    const element = shapeOf(first, depth + 1);
    if (stringOf(operator) === "[]") return { kind: "list", element };
    if (stringOf(operator) === "|") return eitherShape(element, shapeOf(second, depth + 1));
    if (stringOf(operator) === "@") return described(element);
    return ["=", "?", ":"].includes(stringOf(operator) ?? "") ? element : ANY;
  }
  if (definition.kind !== "object") return ANY;
  const fields = new Map<string, Field>();
  let open = definition.identity.open;
  for (const [key, { value, node, key: keyNode }] of definition.entries) {
    const shape = shapeOf(value, depth + 1);
    if (key.startsWith("[")) return definition.entries.size === 1 ? { kind: "map", element: shape } : ANY;
    if (key === "..." && shape.kind === "object") for (const [name, field] of shape.fields) fields.set(name, field);
    else if (key === "...") open = true;
    else if (key !== "+") {
      fields.set(key.replace(/\?$/, ""), {
        shape,
        optional: key.endsWith("?") || !!stringOf(value)?.endsWith("?"),
        hasDefault: /\s=\s/.test(stringOf(value) ?? ""),
        source: { key: keyNode, node, definition: stringOf(value) },
      });
    }
  }
  return { kind: "object", fields, open };
}

/** Reads arktype's string syntax as far as the kind of value. */
function parse(definition: string, literal?: ts.Node): Shape {
  const declared = definition.replace(/\s=\s.*|\?$/s, "");
  if (/^\/[^/]*\/$/.test(declared)) return patterned(declared);
  if (!declared.replace(QUOTED, "").replace(/[\s|]/g, "") && declared.includes("|"))
    return { kind: "string", choices: declared.match(QUOTED)?.map((each) => each.slice(1, -1)) ?? [] };
  const units = declared.split("|").map((each) => each.trim());
  if (
    units.length > 1 &&
    units.every((each) => UNIT.test(each)) &&
    !units.every((each) => /^(true|false|boolean)$/.test(each))
  )
    return unitsAsText(
      units.flatMap((each) => (each === "boolean" ? ["false", "true"] : each.replace(/^["']|["']$/g, ""))),
    );
  const text = definition
    .replace(QUOTED, "string")
    .replace(/\s=\s.*|\?$/s, "")
    .trim();
  const record = /^Record<\s*string\s*,(.*)>$/s.exec(text)?.[1];
  if (record) return { kind: "map", element: parse(record) };
  const element = /^(?:\((.*)\)|([\w.]+(?:<.*>)?))\[\](?:\s*[<>=]+\s*\d+)?$/s.exec(text);
  if (element) return { kind: "list", element: parse(element[1] ?? element[2] ?? "") };
  const [first = ANY, ...others] = text.split("|").map((each) => parseKeyword(each.trim(), literal));
  return others.length > 0 ? unionOf([first, ...others]) : first;
}

export const NULLABLE: Shape = {
  ...ANY,
  refusal: "may be `null`, which SimpleSchema cannot say. Make it optional instead.",
};

const UNIT = /^(-?[\d.]+|true|false|boolean|undefined|"[^"]*"|'[^']*')$/;
const ABSENT: Shape = { ...ANY };
const writtenAs = (type: string, why: string): Shape => ({ ...ANY, rendered: { type, why } });

const unitsAsText = (units: readonly string[]): Shape =>
  writtenAs(
    `string | enum=${JSON.stringify(units.toSorted().join())}`,
    "TypeKro writes a choice of constants as strings.",
  );

/** arktype keeps a description in the part that TypeKro looks for the type in. */
function described(shape: Shape): Shape {
  const isLost = ["boolean", "integer", "number", "list"].includes(shape.kind);
  return isLost ? writtenAs("string", "TypeKro writes a type that has a description as `string`.") : shape;
}

function unionOf(options: readonly [Shape, ...Shape[]]): Shape {
  const [first] = options;
  if (options.includes(NULLABLE)) return NULLABLE;
  if (options.some((each) => each.kind === "unknown" && each !== ABSENT)) return ANY;
  // TypeKro looks for no pattern in a union.
  return options.every(({ kind }) => kind === first.kind)
    ? { ...first, refusal: undefined }
    : writtenAs("object", "TypeKro writes a union of types, even one with `undefined`, as `object`.");
}

const eitherShape = (...options: Shape[]): Shape => (options.includes(NULLABLE) ? NULLABLE : ANY);

function patterned(literal: string): Shape {
  const flags = flagsOf(literal);
  const error = flags ? "it has flags" : regexError(literal.slice(1, -1));
  return { kind: "string", refusal: error && `has a pattern that Kubernetes cannot run: ${error}.` };
}

/** arktype describes the pattern of each of these, and TypeKro takes a description for flags. */
const PATTERN_KEYWORD =
  /^string\.(alpha(numeric)?|hex|base64(\.url)?|creditCard|date\.(iso|epoch)|digits|email|integer|numeric|semver|(ip|uuid)\.v\d|(capitalize|lower|upper|trim)\.preformatted)$/;

function parseKeyword(bounded: string, literal: ts.Node | undefined): Shape {
  const text = bounded.replace(/^-?[\d.]+\s*<=?\s*|\s*[<>]=?\s*-?[\d.]+$/g, "");
  if (text === "null") return NULLABLE;
  if (text === "undefined") return ABSENT;
  if (/^number\.(safe|epoch)$/.test(text)) return writtenAs("string", `TypeKro writes ${code(text)} as \`string\`.`);
  if (PATTERN_KEYWORD.test(text)) {
    const refusal = `is ${code(text)}, whose pattern TypeKro cannot write. Declare a regular expression, or \`'string'\`.`;
    return { kind: "string", refusal };
  }
  if (/^string(\.\w+)*$/.test(text)) return { kind: "string" };
  if (text === "boolean") return { kind: "boolean" };
  if (text === "number.integer") return { kind: "integer" };
  if (text === "number") return { kind: "number", literal };
  return text === "object" ? { kind: "map", element: ANY } : ANY;
}

const KEEPS_SHAPE =
  /^(configure|narrow|filter|default|brand|readonly|onUndeclaredKey|onDeepUndeclaredKey|at(Least|Most)(Length)?|(more|less)Than(Length)?)$/;

/** The result of one of a type's methods. */
export function shapeAfter(shape: Shape, method: string, args: readonly Value[]): Shape {
  if (method === "array") return { kind: "list", element: shape };
  if (method === "describe") return described(shape);
  if (method === "matching") return args[0]?.kind === "pattern" ? patterned(args[0].source) : shape;
  if (KEEPS_SHAPE.test(method)) return shape;
  if (method === "or") return eitherShape(shape, shapeOf(args[0]));
  if (shape.kind !== "object") return ANY;
  const fields = [...shape.fields];
  const names = args.map(stringOf);
  const having = (kept: Iterable<[string, Field]>, open = shape.open): Shape => ({
    kind: "object",
    fields: new Map(kept),
    open,
  });
  if (method === "and" || method === "merge") {
    const other = shapeOf(args[0]);
    return other.kind === "object"
      ? having([...fields, ...other.fields], shape.open || other.open)
      : having(fields, true);
  }
  if (method === "partial" || method === "required") {
    return having(fields.map(([name, field]) => [name, { ...field, optional: method === "partial" }]));
  }
  if ((method !== "pick" && method !== "omit") || names.includes(undefined)) return ANY;
  return having(fields.filter(([name]) => names.includes(name) === (method === "pick")));
}

export function callArktype(name: string, call: Call): Value {
  const [first = UNKNOWN, second] = valuesOf(call);
  if (name === "type.Record") return { kind: "shape", shape: { kind: "map", element: shapeOf(second) } };
  if (name === "type.enumerated") {
    const choices = valuesOf(call).flatMap((each) => stringOf(each) ?? []);
    if (choices.length === call.args.length) return { kind: "shape", shape: { kind: "string", choices } };
    const numbers = valuesOf(call).flatMap((each) =>
      each.kind === "plain" && typeof each.value === "number" ? `${each.value}` : [],
    );
    if (numbers.length > 1 && numbers.length === call.args.length)
      return { kind: "shape", shape: unitsAsText(numbers) };
  }
  if (name === "type") return { kind: "shape", shape: shapeOf(second ? listOf([...call.args], []) : first) };
  const dot = name.lastIndexOf(".");
  const keyword = shapeOf({ kind: "api", owner: "arktype", name: name.slice(0, dot) });
  return { kind: "shape", shape: shapeAfter(keyword, name.slice(dot + 1), valuesOf(call)) };
}
