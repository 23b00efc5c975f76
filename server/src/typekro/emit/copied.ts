import ts from "typescript";
import { constantNamed } from "../fixes/to-cel";
import { bare, calleeText, isFunction, keyText, operatorOf } from "../values/syntax";
import type { Ref } from "../values/types";
import type { Context } from "./context";
import { joined, type Piece, pieceOf } from "./draft";
import { pathOf, presenceOf } from "./references";

// TypeKro makes CEL from the text of some JavaScript. Only the forms whose translation was seen are followed here.

export interface Copying {
  readonly context: Context;
  readonly into: "status" | "condition" | "readyWhen";
  /** The references that the code read when it ran. */
  readonly refs: readonly Ref[];
  /** What the parameters of callbacks become. */
  readonly names?: ReadonlyMap<string, string>;
}

const COMPARISON = /^([=!]==?|[<>]=?)$/;
const MACROS = new Map([
  ["filter", "filter"],
  ["some", "exists"],
  ["every", "all"],
]);

const refAt = (node: ts.Node, { refs }: Copying): Ref | undefined => refs.find(({ trail }) => trail[0] === bare(node));

/** In the status, TypeKro puts the value of a function's own `const` in place of its name. */
function inlined(source: ts.Node, copying: Copying): ts.Node {
  const node = bare(source);
  const value = ts.isIdentifier(node) && copying.into === "status" ? constantNamed(node) : undefined;
  return value && ts.findAncestor(value, isFunction) ? inlined(value, copying) : node;
}

export function copied(source: ts.Node, copying: Copying): Piece[] | undefined {
  const node = inlined(source, copying);
  const ref = refAt(node, copying);
  if (ref) return ref.optional && copying.into === "condition" ? undefined : pathOf(ref, copying.context);
  const token = (text: string | undefined) => (text === undefined ? undefined : [{ text, node }]);
  if (ts.isStringLiteral(node)) return token(JSON.stringify(node.text));
  if (ts.isNumericLiteral(node)) return token(node.text);
  if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword) return token(node.getText());
  if (ts.isIdentifier(node)) return token(copying.names?.get(node.text));
  if (ts.isPropertyAccessExpression(node)) return member(node, copying);
  if (ts.isCallExpression(node)) return macro(node, copying);
  if (ts.isConditionalExpression(node)) {
    const [whenTrue, whenFalse] = [node.whenTrue, node.whenFalse].map((arm) => operand(arm, node, copying));
    return joined(copiedTest(node.condition, copying), token(" ? "), whenTrue, token(" : "), whenFalse);
  }
  const operator = operatorOf(node) ?? "";
  if (ts.isPrefixUnaryExpression(node) && operator === "!") {
    const read = refAt(node.operand, copying)?.resource && copied(node.operand, copying);
    return joined(token("!"), read || operand(node.operand, node, copying, copiedTest));
  }
  if (!ts.isBinaryExpression(node)) return undefined;
  const logical = operator === "&&" || (operator === "||" && copying.into !== "status");
  if (!logical && !COMPARISON.test(operator) && !/^[-+*/%]$/.test(operator)) return undefined;
  const [left, right] = [node.left, node.right].map((side) =>
    operand(side, node, copying, logical ? copiedTest : copied),
  );
  return joined(left, token(` ${operator.slice(0, 2)} `), right) ?? optionalFlag(node, copying);
}

function operand(source: ts.Node, parent: ts.Node, copying: Copying, copy = copied): Piece[] | undefined {
  const [node, pieces] = [inlined(source, copying), copy(source, copying)];
  const isBound = node !== bare(source) && !(operatorOf(parent) === "&&" && COMPARISON.test(operatorOf(node) ?? ""));
  const compound = ts.isBinaryExpression(node) || ts.isConditionalExpression(node);
  return compound && (isBound || source !== bare(source)) ? joined("(", pieces, ")") : pieces;
}

/** Code that is used as a test. CEL has no truthiness, so it must be a boolean or ask whether a field is set. */
export function copiedTest(source: ts.Node, copying: Copying): Piece[] | undefined {
  const node = inlined(source, copying);
  const ref = refAt(node, copying);
  if (ref) return testOf(ref, copying.context);
  const isBoolean = COMPARISON.test(operatorOf(node) ?? "") || /^(&&|\|\||!)$/.test(operatorOf(node) ?? "");
  return isBoolean || copying.names ? copied(node, copying) : undefined;
}

export function testOf(ref: Ref, context: Context): Piece[] | undefined {
  const path = pathOf(ref, context);
  if (ref.resource || !path) return undefined;
  if (ref.shape.kind === "boolean") return ref.optional ? undefined : path;
  if (!ref.optional || !context.resource) return undefined;
  const [text, node] = [presenceOf(ref), ref.trail[0]];
  return [{ text: ref.path.length > 1 ? `(${text})` : text, node }];
}

/** `spec.flag === true` and `spec.flag !== false`. */
function optionalFlag(node: ts.BinaryExpression, copying: Copying): Piece[] | undefined {
  const ref = refAt(node.left, copying);
  if (!ref || ref.resource || ref.path.length > 1) return undefined;
  const [has, path] = [presenceOf(ref), pathOf(ref, copying.context)];
  const test = `${operatorOf(node)} ${node.right.getText()}`;
  if (test === "=== true") return joined(`(${has} && `, path, " == true)");
  return test === "!== false" ? joined(`(!(${has}) || `, path, " != false)") : undefined;
}

function member(node: ts.PropertyAccessExpression, copying: Copying): Piece[] | undefined {
  const { into, names, context } = copying;
  const holder = node.questionDotToken ? undefined : copied(node.expression, copying);
  const read = joined(holder, { text: ".", node }, pieceOf(node.name.text, node.name));
  if (node.name.text !== "length") return names ? read : undefined;
  if (into === "condition") return joined({ text: "size(", node }, holder, { text: ")", node });
  // Elsewhere TypeKro leaves `.length` as it is.
  return into === "readyWhen" || (refAt(node.expression, copying)?.resource && !context.run?.composition.buildStatus)
    ? read
    : undefined;
}

function macro(node: ts.CallExpression, copying: Copying): Piece[] | undefined {
  const [callee, name, callback] = [bare(node.expression), MACROS.get(calleeText(node)), node.arguments[0]];
  if (!name || copying.into === "status" || !callback || !ts.isPropertyAccessExpression(callee)) return undefined;
  const [item, body] = callbackOf(callback);
  if (!item || !body) return undefined;
  const inner = { ...copying, names: new Map(copying.names).set(item, item) };
  return joined(copied(callee.expression, copying), { text: `.${name}(${item}, `, node }, copied(body, inner), ")");
}

/** The parameter and the result of a function that is one expression. */
export function callbackOf(node: ts.Node): [parameter?: string, body?: ts.Node] {
  if (!isFunction(node) || node.parameters.length !== 1 || !node.body) return [];
  const [only, ...others] = ts.isBlock(node.body) ? node.body.statements : [];
  const returned = only && others.length === 0 && ts.isReturnStatement(only) ? only.expression : undefined;
  return [node.parameters[0] && keyText(node.parameters[0].name), ts.isBlock(node.body) ? returned : node.body];
}
