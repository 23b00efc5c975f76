import ts from "typescript";
import { memo } from "../../../text/memo";
import { bare, calleeText, descendants, hasLiteralId, isFunction, isParsed, operatorOf } from "../../values/syntax";
import type { Run } from "../../values/types";
import { LOWERED_CALLEES } from "../versions";

// Mirrors src/core/expressions/composition/composition-analyzer-traversal.ts in TypeKro.

/** The calls with a literal id that TypeKro finds in a function's text, each with the tests and lists that it sees round it. */
type Reading = ReadonlyMap<ts.CallExpression, readonly ts.Node[]>;

export const readingOf = ({ composition: { build } }: Run): Reading =>
  build.kind === "function" && isParsed(build) ? read(build.node) : new Map();

/** Whether TypeKro takes the call for that of a factory. It learns the name of each kind that is made. */
export function isKnownFactory(call: ts.CallExpression, { rendering }: Run): boolean {
  const callee = calleeText(call);
  return LOWERED_CALLEES.has(callee) || rendering.resources.some(({ gvk }) => gvk?.kind === callee);
}

const isCandidate = (node: ts.Node): node is ts.CallExpression => ts.isCallExpression(node) && hasLiteralId(node);

const read = memo(({ body }: ts.FunctionLikeDeclaration): Reading => {
  const found = new Map<ts.CallExpression, readonly ts.Node[]>();
  // Where it does not walk, it still collects the calls, and sees nothing more round them.
  const collect = (node: ts.Node, around: readonly ts.Node[]) => {
    for (const call of descendants(node).filter(isCandidate)) found.set(call, around);
  };
  const walk = (source: ts.Node | undefined, around: readonly ts.Node[]): void => {
    if (!source) return;
    const node = bare(source);
    const each = (children: readonly (ts.Node | undefined)[], ...more: ts.Node[]) => {
      for (const child of children) walk(child, [...around, ...more]);
    };
    if (isCandidate(node)) found.set(node, around);
    else if (ts.isBlock(node)) each(node.statements);
    else if (ts.isIfStatement(node)) each([node.thenStatement, node.elseStatement], node.expression);
    else if (ts.isForOfStatement(node)) each([node.statement], node.expression);
    else if (ts.isTryStatement(node)) each([node.tryBlock, node.finallyBlock]);
    else if (ts.isVariableStatement(node))
      each(node.declarationList.declarations.map(({ initializer }) => initializer));
    else if (ts.isExpressionStatement(node) || ts.isReturnStatement(node)) each([node.expression]);
    else if (ts.isObjectLiteralExpression(node)) each(node.properties);
    else if (ts.isPropertyAssignment(node)) each([node.initializer]);
    else if (ts.isArrayLiteralExpression(node)) each(node.elements);
    else if (ts.isConditionalExpression(node))
      for (const arm of [node.whenTrue, node.whenFalse]) collect(arm, [...around, node.condition]);
    else if (ts.isBinaryExpression(node) && operatorOf(node) === "&&") collect(node.right, [...around, node.left]);
    else if (ts.isCallExpression(node) && ts.isPropertyAccessExpression(node.expression)) {
      const [list, callback] = [node.expression.expression, node.arguments[0] && bare(node.arguments[0])];
      const loops = /^(map|forEach)$/.test(calleeText(node)) && callback && descendants(callback).some(isCandidate);
      if (loops && isFunction(callback)) each([callback.body], list);
      else each([list]);
    } else collect(node, around);
  };
  walk(body, []);
  return found;
});
