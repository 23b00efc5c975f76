import ts from "typescript";
import { memo } from "../../text/memo";
import type { Run, Value } from "./types";

type Wrapper =
  | ts.ParenthesizedExpression
  | ts.AssertionExpression
  | ts.SatisfiesExpression
  | ts.NonNullExpression
  | ts.AwaitExpression;

const isWrapper = (node: ts.Node): node is Wrapper =>
  ts.isParenthesizedExpression(node) ||
  ts.isAssertionExpression(node) ||
  ts.isSatisfiesExpression(node) ||
  ts.isNonNullExpression(node) ||
  ts.isAwaitExpression(node);

/** Without the parentheses and type assertions around it. */
export function bare(node: ts.Node): ts.Node {
  return isWrapper(node) ? bare(node.expression) : node;
}

/** With them. */
export function wrapped(node: ts.Node): ts.Node {
  return isWrapper(node.parent) ? wrapped(node.parent) : node;
}

export const isInside = (node: ts.Node, outer: ts.Node): boolean =>
  ts.findAncestor(node, (each) => each === outer) !== undefined;

export function descendants(root: ts.Node): ts.Node[] {
  const found = [root];
  for (const node of found) ts.forEachChild(node, (child) => void found.push(child));
  return found;
}

const descendantsOnce = memo(descendants);

/** All the syntax of a function. A composition's is searched again for each value that depends on its text. */
export const syntaxOf = (value: Value | undefined): readonly ts.Node[] =>
  value?.kind === "function" ? descendantsOnce(value.node) : [];

/** The `a` of `a.b[0].c`. */
export function chainRoot(node: ts.Node): ts.Node {
  const inner = bare(node);
  return ts.isPropertyAccessExpression(inner) || ts.isElementAccessExpression(inner)
    ? chainRoot(inner.expression)
    : inner;
}

export const isNamed = (node: ts.Node, name: string | undefined): boolean =>
  ts.isIdentifier(node) && node.text === name;

export const isLength = (node: ts.Node): node is ts.PropertyAccessExpression & { name: { text: "length" } } =>
  ts.isPropertyAccessExpression(node) && node.name.text === "length";

export const mentions = (node: ts.Node, name: string | undefined): boolean =>
  descendants(node).some((each) => isNamed(each, name));

export type Invocation = ts.CallExpression | ts.NewExpression | ts.TaggedTemplateExpression;

export const calleeOf = (call: Invocation): ts.Expression =>
  ts.isTaggedTemplateExpression(call) ? call.tag : call.expression;

/** The last name of a call's callee, as written. */
export function calleeName(call: Invocation): ts.MemberName | undefined {
  const callee = bare(calleeOf(call));
  if (ts.isPropertyAccessExpression(callee)) return callee.name;
  return ts.isIdentifier(callee) ? callee : undefined;
}

export const calleeText = (call: Invocation): string => calleeName(call)?.text ?? "";

export const keyText = (name: ts.Node): string | undefined =>
  ts.isMemberName(name) || ts.isStringLiteralLike(name) || ts.isNumericLiteral(name) ? name.text : undefined;

/** The `id: "…"` written in the call's first argument, which is how TypeKro finds the resource. */
export function literalId(call: ts.CallExpression): string | undefined {
  const argument = call.arguments[0] && bare(call.arguments[0]);
  const properties = argument && ts.isObjectLiteralExpression(argument) ? argument.properties : undefined;
  const written = properties?.filter(ts.isPropertyAssignment).find(({ name }) => keyText(name) === "id");
  const id = written && bare(written.initializer);
  return id && ts.isStringLiteral(id) ? id.text : undefined;
}

export const hasLiteralId = (call: ts.CallExpression): boolean => literalId(call) !== undefined;

export const operatorOf = (node: ts.Node): string | undefined => {
  if (ts.isBinaryExpression(node)) return ts.tokenToString(node.operatorToken.kind);
  return ts.isPrefixUnaryExpression(node) ? ts.tokenToString(node.operator) : undefined;
};

export const isFunction = (node: ts.Node): node is ts.FunctionLikeDeclaration =>
  ts.isFunctionLike(node) && "body" in node;

/** The operands of a test's `&&`, `||` and `!`. */
export function logicalOperands(test: ts.Node): ts.Node[] {
  const node = bare(test);
  const operator = operatorOf(node);
  if (ts.isPrefixUnaryExpression(node) && operator === "!") return logicalOperands(node.operand);
  const logical = ts.isBinaryExpression(node) && (operator === "&&" || operator === "||");
  return logical ? [node.left, node.right].flatMap(logicalOperands) : [node];
}

/** A rewrite of the whole node would lose its comments. */
export function holdsComments(node: ts.Node): boolean {
  const { text } = node.getSourceFile();
  const inside = descendants(node)
    .flatMap((each) => [each.pos, each.end])
    .filter((at) => at > node.getStart() && at < node.end);
  return inside.some((at) => ts.getLeadingCommentRanges(text, at) ?? ts.getTrailingCommentRanges(text, at));
}

/** The `return`, or the arrow function's body, that `node` is written in. */
export function returnOf(node: ts.Node): ts.Node | undefined {
  const isBody = (each: ts.Node) => isFunction(each.parent) && !ts.isBlock(each);
  return ts.findAncestor(node, (each) => (ts.isSourceFile(each) ? "quit" : ts.isReturnStatement(each) || isBody(each)));
}

export function isReturned(node: ts.Node, { composition }: Run): boolean {
  const build = composition.buildStatus ?? composition.build;
  const holder = returnOf(node);
  return !!holder && build.kind === "function" && isInside(holder, build.node);
}

/** TypeKro parses `fn.toString()` as a script, which that of a method, or of a bound or nameless `function`, is not. */
export function isParsed(value: Value | undefined): boolean {
  if (value?.kind !== "function" || value.bound) return false;
  return ts.isArrowFunction(value.node) || (!ts.isMethodDeclaration(value.node) && !!value.node.name);
}

/** What a function gives, if it is one expression. */
export function resultOf({ body }: ts.FunctionLikeDeclaration): ts.Expression | undefined {
  if (!body || !ts.isBlock(body)) return body;
  const [only, ...others] = body.statements;
  return only && others.length === 0 && ts.isReturnStatement(only) ? only.expression : undefined;
}

/** Whether a name stands for a variable, and not for a key or a member. */
export const isVariable = (node: ts.Node): node is ts.Identifier =>
  ts.isIdentifier(node) &&
  !(
    (ts.isPropertyAccessExpression(node.parent) || ts.isPropertyAssignment(node.parent)) &&
    node.parent.name === node
  ) &&
  !ts.findAncestor(node, ts.isTypeNode);
