import ts from "typescript";
import type { Machine } from "../values/frame";
import type { Shape } from "../values/shape";
import { bare, calleeText, isFunction, isLength, keyText, operatorOf, wrapped } from "../values/syntax";
import type { Value } from "../values/types";
import { stringLiteral } from "./rewrites";

// `Cel.expr` gives `unknown` unless it is told a type, so a fix names the type of the code that it replaces.

const ANY = "any";

export const isTypeScript = ({ fileName }: ts.SourceFile): boolean => /\.[cm]?tsx?$/.test(fileName);

export const typeArguments = (types: string, file: ts.SourceFile): string => (isTypeScript(file) ? `<${types}>` : "");

const listType = (item: string): string => (item.includes("|") ? `(${item})[]` : `${item}[]`);

const itemType = (list: string): string => (list.endsWith("[]") ? list.slice(0, -2).replace(/^\((.*)\)$/, "$1") : ANY);

export const keySource = (key: string): string => (/^[A-Za-z_$][\w$]*$/.test(key) ? key : stringLiteral(key));

function union(types: readonly string[]): string {
  const all = [...new Set(types.flatMap((type) => (/[{(<]/.test(type) ? type : type.split(" | "))))];
  if (all.includes(ANY)) return ANY;
  const kept = all.filter((type) => !(all.includes("string") && type.startsWith("'")) && type !== "never[]");
  return kept.join(" | ") || (all[0] ?? "never");
}

const objectType = (members: readonly (readonly [string, string])[]): string =>
  `{ ${members.map(([key, type]) => `${keySource(key)}: ${type}`).join("; ")} }`;

export function shapeType(shape: Shape): string {
  if (shape.kind === "list") return listType(shapeType(shape.element));
  if (shape.kind === "map") return `Record<string, ${shapeType(shape.element)}>`;
  if (shape.kind === "object") return objectType([...shape.fields].map(([key, { shape }]) => [key, shapeType(shape)]));
  if (shape.kind === "string") return shape.choices?.map(stringLiteral).join(" | ") ?? "string";
  return shape.kind === "unknown" ? ANY : shape.kind === "integer" ? "number" : shape.kind;
}

/** A string keeps its literal type, because the field may take only some. */
export function valueType(value: Value | undefined): string {
  if (value?.kind === "ref") return shapeType(value.shape);
  if (value?.kind === "text") return "string";
  if (value?.kind === "list") return listType(union(value.items.map((item) => widened(valueType(item.value)))));
  if (value?.kind === "object")
    return membersType([...value.entries].map(([key, { value }]) => [key, valueType(value)]));
  if (value?.kind !== "plain" || (value.value ?? null) === null) return ANY;
  return typeof value.value === "string" && /^[\w.-]+$/.test(value.value)
    ? stringLiteral(value.value)
    : typeof value.value;
}

const widened = (type: string): string => (type.startsWith("'") ? "string" : type);

const membersType = (members: readonly (readonly [string, string])[]): string =>
  members.length > 0 ? objectType(members) : "Record<string, never>";

const GIVES_BOOLEAN = /^(!|[=!]==?|[<>]=?|in|some|every|includes|(starts|ends)With|test|has|Boolean)$/;
const GIVES_NUMBER = /^([-*/%]|Number|parseInt|min|max|indexOf)$/;
const GIVES_STRING = /^(to(Upper|Lower)Case|replace(All)?|trim|join|String|toString|substring|btoa)$/;

const STRING_MAPS = /^(data|stringData|labels|matchLabels|annotations|env|(nodeS|s)elector)$/;

/** The type for a whole field. An object's own type does not pass for a map once `Cel.expr` has added to it. */
export function fieldType(node: ts.Node, values: Machine["values"]): string {
  const [type, { parent }] = [typeOf(node, values), wrapped(node)];
  if (!/^(\{|Record<string, never>)/.test(type) || type.endsWith("[]")) return type;
  const key = ts.isPropertyAssignment(parent) ? keyText(parent.name) : undefined;
  return STRING_MAPS.test(key ?? "") ? "Record<string, string>" : ANY;
}

function typeOf(source: ts.Node, values: Machine["values"]): string {
  const node = bare(source);
  const of = (each: ts.Node) => typeOf(each, values);
  const operation = ts.isCallExpression(node) ? calleeText(node) : (operatorOf(node) ?? "");
  if (GIVES_BOOLEAN.test(operation)) return "boolean";
  if (GIVES_NUMBER.test(operation)) return "number";
  if (GIVES_STRING.test(operation) || ts.isTemplateExpression(node)) return "string";
  if (ts.isConditionalExpression(node)) return union([node.whenTrue, node.whenFalse].map(of));
  if (ts.isBinaryExpression(node)) {
    const sides = [node.left, node.right].map(of);
    return union(operation === "+" ? sides.map(widened) : sides);
  }
  if (ts.isArrayLiteralExpression(node))
    return listType(
      union(node.elements.map((each) => widened(ts.isSpreadElement(each) ? itemType(of(each.expression)) : of(each)))),
    );
  if (ts.isObjectLiteralExpression(node)) return literalType(node, values);
  if (isLength(node)) return "number";
  const table = ts.isElementAccessExpression(node) ? values.get(node.expression) : undefined;
  if (table?.kind === "object") return union([...table.entries.values()].map(({ value }) => valueType(value)));
  if (!ts.isCallExpression(node) || !ts.isPropertyAccessExpression(node.expression)) return valueType(values.get(node));
  const [callback] = node.arguments;
  if (operation === "split") return "string[]";
  if (operation === "map") return listType(callback && isFunction(callback) && callback.body ? of(callback.body) : ANY);
  return /^(filter|slice)$/.test(operation) ? of(node.expression.expression) : ANY;
}

function literalType({ properties }: ts.ObjectLiteralExpression, values: Machine["values"]): string {
  const members = properties.map((each) => {
    if (!ts.isSpreadAssignment(each))
      return [
        keyText(each.name),
        typeOf(ts.isPropertyAssignment(each) ? each.initializer : each.name, values),
      ] as const;
    const value = values.get(each.expression);
    if (value?.kind === "object")
      return [undefined, union([...value.entries.values()].map((entry) => valueType(entry.value)))] as const;
    return [
      undefined,
      value?.kind === "ref" && value.shape.kind === "map" ? shapeType(value.shape.element) : ANY,
    ] as const;
  });
  const named = members.flatMap(([key, type]) => (key === undefined ? [] : [[key, type] as const]));
  if (named.length === members.length) return membersType(named);
  return `Record<string, ${union(members.map(([, type]) => widened(type)))}>`;
}
