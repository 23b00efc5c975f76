import ts from "typescript";
import { escapeInterpolation } from "../../kro/read/interpolation";
import { insert, replace } from "../../text/edit";
import { type Fix, safeFix, unsafeFix } from "../../text/finding";
import type { Range } from "../../text/range";
import { code } from "../../text/words";
import type { Machine } from "../values/frame";
import { quote, rangeOf } from "../values/places";
import type { Field } from "../values/shape";
import { descendants, holdsComments, keyText, mentions, operatorOf, wrapped } from "../values/syntax";
import type { Closure, Ref } from "../values/types";

// Fixes that rewrite an expression or a string where it stands, and need no `Cel.expr`.

export const stringLiteral = (text: string): string =>
  `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;

/** For `a + b` on strings. */
export function templateFix(step: ts.Node, { values }: Machine): Fix[] {
  let node = step;
  while (operatorOf(node.parent) === "+") node = node.parent;
  if (operatorOf(node) !== "+" || holdsComments(node)) return [];
  const operands = (each: ts.Node): ts.Node[] =>
    ts.isBinaryExpression(each) && operatorOf(each) === "+" ? [...operands(each.left), each.right] : [each];
  const piece = (each: ts.Node) => {
    if (ts.isStringLiteral(each))
      return JSON.stringify(each.text)
        .slice(1, -1)
        .replaceAll('\\"', '"')
        .replace(/`|\$(?=\{|$)/g, "\\$&");
    return ts.isTemplateLiteral(each) ? each.getText().slice(1, -1) : `\${${each.getText()}}`;
  };
  const isText = (each: ts.Node) => {
    const value = values.get(each);
    return value?.kind === "ref"
      ? value.shape.kind === "string"
      : ts.isStringLiteral(each) || ts.isTemplateLiteral(each);
  };
  // Until a string is met, `+` adds numbers.
  if (!operands(node).slice(0, 2).some(isText)) return [];
  return safeFix("Use a template literal", [replace(rangeOf(node), `\`${operands(node).map(piece).join("")}\``)]);
}

/** Takes out the line break before each of the `tokens` of `node`. */
export function joinLinesFix(node: ts.Node, tokens: readonly ts.Node[]): Fix[] {
  const edits = tokens.map((token) =>
    replace({ start: token.pos, end: token.getStart() }, ts.isPropertyAccessExpression(token.parent) ? "" : " "),
  );
  return safeFix("Write the list on one line", holdsComments(node) ? undefined : edits);
}

export function explicitTrueFix(node: ts.Node, { path }: Ref): Fix[] {
  const isPlain = path.length === 1 && ts.isPropertyAccessExpression(node) && operatorOf(wrapped(node).parent) !== "!";
  return isPlain ? unsafeFix("Compare with `true`", [insert(node.end, " === true")]) : [];
}

/** For a `${…}` inside the string `node` that is not meant for kro. */
export function escapeFix(text: string, node: ts.Node, range: Range | undefined): Fix[] {
  const escaped = escapeInterpolation(text);
  const quoted = node.getText().startsWith('"') ? escaped.replaceAll('"', '\\"') : escaped;
  const source = ts.isStringLiteral(node) ? quoted : quoted.replaceAll("${", "\\${").slice(1);
  return safeFix("Escape it", range && !/["\\]/.test(text) ? [replace(range, source)] : undefined);
}

export const changeToFix = (range: Range | undefined, name: string | undefined): Fix[] =>
  name && range ? unsafeFix(`Change to ${code(name)}`, [replace(range, name)]) : [];

export const useInsteadFix = (node: ts.Node, other: ts.Node): Fix[] =>
  unsafeFix(`Use ${quote(other)}`, [replace(rangeOf(node), other.getText())]);

export function nameFunctionFix({ node, bound }: Closure): Fix[] {
  const keyword = node.getChildren().find(({ kind }) => kind === ts.SyntaxKind.FunctionKeyword);
  const isFree = keyword && !bound && !mentions(node.getSourceFile(), "compose");
  return unsafeFix("Give the function a name", isFree ? [insert(keyword.end, " compose")] : undefined);
}

/** For `key: 'T | null'`. */
export function optionalFix({ key, node, definition = "" }: Partial<NonNullable<Field["source"]>> = {}): Fix[] {
  const [name, rest] = [key && keyText(key), definition.replace(/^\s*null\s*\|\s*|\s*\|\s*null\s*$/, "")];
  if (!key || !name || !node || !ts.isStringLiteral(node) || rest === definition) return [];
  // Code that expects a `null` would stop compiling, or never see one.
  if (descendants(node.getSourceFile()).some(({ kind }) => kind === ts.SyntaxKind.NullKeyword)) return [];
  return unsafeFix("Make the field optional instead", [
    replace(rangeOf(key), stringLiteral(name.replace(/\??$/, "?"))),
    replace(rangeOf(node), stringLiteral(rest)),
  ]);
}

export function integerFix(definition: ts.Node): Fix[] {
  const text = definition.getText().replace("number", "number.integer");
  return unsafeFix("Declare it as `number.integer`", [replace(rangeOf(definition), text)]);
}
