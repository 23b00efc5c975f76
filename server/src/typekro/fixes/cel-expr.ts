import ts from "typescript";
import { insert, replace, surround, type TextEdit } from "../../text/edit";
import { type Fix, unsafeFix } from "../../text/finding";
import type { Machine } from "../values/frame";
import { rangeOf } from "../values/places";
import { bare, calleeText, descendants, holdsComments, isFunction, operatorOf, wrapped } from "../values/syntax";
import type { Ref } from "../values/types";
import { importing } from "./imports";
import { stringLiteral } from "./rewrites";
import { type CelParts, toCel } from "./to-cel";
import { fieldType, typeArguments } from "./type-text";

export function celCall(parts: CelParts, type: string, file: ts.SourceFile): { text: string; edits: TextEdit[] } {
  const joined: CelParts[number][] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (typeof part === "string" && typeof last === "string") joined.splice(-1, 1, last + part);
    else if (part) joined.push(part);
  }
  const { local, edits } = importing("Cel", file);
  return {
    text: `${local}.expr${typeArguments(type, file)}(${joined.map((part) => (typeof part === "string" ? stringLiteral(part) : part.code)).join(", ")})`,
    edits,
  };
}

export function replaceWithCel(title: string, node: ts.Node, parts: CelParts | undefined, type: string): Fix[] {
  if (!parts || holdsComments(node)) return [];
  const { text, edits } = celCall(parts, type, node.getSourceFile());
  return unsafeFix(title, [...edits, replace(rangeOf(node), text)]);
}

/** For a template literal that is an argument of `Cel.expr`. A value inside CEL's quotes needs more than that. */
export function celArgumentsFix(node: ts.Node): Fix[] {
  if (!ts.isTemplateExpression(node) || holdsComments(node)) return [];
  const texts = [node.head.text, ...node.templateSpans.map(({ literal }) => literal.text)];
  if (texts.some((text) => /["']/.test(text.replace(/"[^"]*"|'[^']*'/g, "")))) return [];
  const parts = texts.flatMap((text, index) => [
    ...(text ? [stringLiteral(text)] : []),
    ...(node.templateSpans[index] ? [node.templateSpans[index].expression.getText()] : []),
  ]);
  return unsafeFix("Pass each part as an argument", [replace(rangeOf(node), parts.join(", "))]);
}

/** For a template literal that is a field's value. */
export function celTagFix(node: ts.Node): Fix[] {
  if (!ts.isTemplateExpression(node) || !ts.isPropertyAssignment(node.parent)) return [];
  const { local, edits } = importing("cel", node.getSourceFile());
  return unsafeFix("Tag it with `cel`", [...edits, insert(node.getStart(), local)]);
}

/** The whole computation that `node` is a step of. */
function outermost(node: ts.Node): ts.Node {
  const { parent } = wrapped(node);
  if (ts.isPropertyAccessExpression(parent) && parent.name === node) return outermost(parent);
  const isOperand = operatorOf(parent) !== undefined && !/^(.?.?[^=!<>]=|=|\?\?|,)$/.test(operatorOf(parent) ?? "");
  const isStep =
    (ts.isPropertyAccessExpression(parent) || ts.isCallExpression(parent)) && bare(parent.expression) === node;
  const isTest = ts.isConditionalExpression(parent) && bare(parent.condition) === node;
  return isOperand || isStep || isTest || ts.isTemplateSpan(parent)
    ? outermost(ts.isTemplateSpan(parent) ? parent.parent : parent)
    : node;
}

/** Where the result is a field's value, at once or through a `return`. Anywhere else, JavaScript may go on to use it. */
function isFinal(node: ts.Node, machine: Machine, helpers: readonly ts.Node[] = []): boolean {
  const { parent } = wrapped(node);
  if (ts.isPropertyAssignment(parent) || (ts.isCallExpression(parent) && calleeText(parent) === "withIncludeWhen"))
    return true;
  if (ts.isArrayLiteralExpression(parent)) return !ts.isPropertyAccessExpression(wrapped(parent).parent);
  if (ts.isReturnStatement(parent) || ts.isArrowFunction(parent)) {
    const helper = ts.findAncestor(parent, isFunction);
    const calls = [...machine.values].flatMap(([callee, value]) => {
      const call = callee.parent;
      const isCalled = ts.isCallExpression(call) && (call.expression === callee || calleeText(call) === "map");
      return isCalled && value.kind === "function" && value.node === helper ? call : [];
    });
    const isNew = !!helper && !helpers.includes(helper);
    return isNew && calls.length > 0 && calls.every((call) => isFinal(call, machine, [...helpers, helper]));
  }
  if (!ts.isVariableDeclaration(parent) || !ts.isIdentifier(parent.name)) return false;
  const { name } = parent;
  const uses = descendants(parent.parent.parent.parent).filter(
    (each) => each !== name && ts.isIdentifier(each) && each.text === name.text,
  );
  return uses.every((use) => ts.isShorthandPropertyAssignment(use.parent) || ts.isPropertyAssignment(use.parent));
}

export function celFix(step: ts.Node, machine: Machine): Fix[] {
  const [node, { values }] = [outermost(step), machine];
  return isFinal(node, machine)
    ? replaceWithCel("Compute it in CEL with `Cel.expr`", node, toCel(node, { values }), fieldType(node, values))
    : [];
}

export function stringFix(node: ts.Node, ref: Ref): Fix[] {
  if (ref.optional || !ts.isPropertyAssignment(node.parent)) return [];
  const title = "Convert it with CEL's `string`";
  const rewrite = (inner?: ts.Node) =>
    replaceWithCel(title, node, inner && ["string(", { code: inner.getText() }, ")"], "string");
  if (ts.isTemplateExpression(node)) return rewrite(node.templateSpans[0]?.expression);
  if (ts.isCallExpression(node)) return node.expression.getText() === "String" ? rewrite(node.arguments[0]) : [];
  const { local, edits } = importing("Cel", node.getSourceFile());
  return unsafeFix(title, [
    ...edits,
    ...surround(rangeOf(node), `${local}.expr${typeArguments("string", node.getSourceFile())}('string(', `, ", ')')"),
  ]);
}
