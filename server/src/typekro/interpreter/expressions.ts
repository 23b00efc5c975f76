import ts from "typescript";
import { afterWrite } from "../lowering/control-flow/choices";
import { branchesOf } from "../lowering/control-flow/conditions";
import { coalesce, shortCircuit } from "../lowering/control-flow/logical";
import { ternary } from "../lowering/control-flow/ternary";
import { celTag } from "../lowering/library/cel-helpers";
import { noteAlias } from "../lowering/library/runs";
import { constructGlobal } from "../lowering/placeholders/globals";
import { spreadItems } from "../lowering/placeholders/iteration";
import { entriesOf, indexed, member, setMember } from "../lowering/placeholders/members";
import { binary, unary } from "../lowering/placeholders/operators";
import { inheriting, interpolate, unknownFrom } from "../values/derived";
import { type Frame, step, under } from "../values/frame";
import { findVariable, variableValue } from "../values/scope";
import { bare, descendants, isFunction, keyText, operatorOf } from "../values/syntax";
import type { Value } from "../values/types";
import { isNullish, listOf, OPAQUE, objectOf, plain, UNDEFINED, UNKNOWN } from "../values/values";
import { callMethod, callValue } from "./calls";

export function evaluate(node: ts.Node, frame: Frame): Value {
  const inner = bare(node);
  const value = step(frame, OPAQUE, () => dispatch(inner, frame));
  frame.machine.values.set(node, value).set(inner, value);
  return value;
}

const KEYWORDS = new Map([
  [ts.SyntaxKind.TrueKeyword, plain(true)],
  [ts.SyntaxKind.FalseKeyword, plain(false)],
  [ts.SyntaxKind.NullKeyword, plain(null)],
]);

const FUNCTIONS = [ts.isArrowFunction, ts.isFunctionExpression, ts.isFunctionDeclaration, ts.isMethodDeclaration];

const GLOBALS =
  /^(Object|Array|JSON|Math|String|Number|Boolean|Buffer|console|parseInt|parseFloat|btoa|encodeURI(Component)?|structuredClone)$/;

const literal = (node: ts.LiteralLikeNode): Value => ({ kind: "plain", value: node.text, literal: node });

function dispatch(node: ts.Node, frame: Frame): Value {
  if (ts.isIdentifier(node)) return variableValue(frame.scope, node.text) ?? globalNamed(node.text);
  if (ts.isStringLiteralLike(node)) return literal(node);
  if (ts.isNumericLiteral(node)) return plain(Number(node.text));
  if (ts.isPropertyAccessExpression(node)) {
    // The name is empty while the author has typed only the dot.
    return node.name.text ? member(evaluate(node.expression, frame), node.name.text, node, frame) : OPAQUE;
  }
  if (ts.isElementAccessExpression(node)) {
    return indexed(evaluate(node.expression, frame), evaluate(node.argumentExpression, frame), node, frame);
  }
  if (ts.isCallExpression(node)) return evaluateCall(node, frame);
  if (ts.isObjectLiteralExpression(node)) return objectLiteral(node, frame);
  if (ts.isArrayLiteralExpression(node)) return arrayLiteral(node.elements, frame);
  if (ts.isTemplateExpression(node)) return interpolate(templateParts(node, frame));
  if (ts.isTaggedTemplateExpression(node))
    return celTag(evaluate(node.tag, frame), templateParts(node.template, frame));
  if (ts.isConditionalExpression(node)) return conditional(node, frame);
  if (ts.isBinaryExpression(node)) return binaryExpression(node, frame);
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) return unaryExpression(node, frame);
  if (ts.isTypeOfExpression(node)) return unary("typeof", evaluate(node.expression, frame), node, frame);
  if (ts.isRegularExpressionLiteral(node)) return { kind: "pattern", source: node.text };
  if (ts.isNewExpression(node)) return constructed(node, frame);
  if (ts.isDeleteExpression(node)) assign(node.expression, UNDEFINED, node, frame);
  if (ts.isVoidExpression(node)) evaluate(node.expression, frame);
  if (FUNCTIONS.some((is) => is(node)) && isFunction(node)) {
    frame.machine.closures.set(node, frame.scope);
    return { kind: "function", node, scope: frame.scope };
  }
  return KEYWORDS.get(node.kind) ?? (ts.isVoidExpression(node) ? UNDEFINED : UNKNOWN);
}

function evaluateCall(node: ts.CallExpression, frame: Frame): Value {
  const callee = bare(node.expression);
  const receiver = ts.isPropertyAccessExpression(callee) ? evaluate(callee.expression, frame) : undefined;
  const name = ts.isPropertyAccessExpression(callee) ? callee.name.text : "";
  const isMethod = receiver && !["object", "module", "api"].includes(receiver.kind);
  const target = isMethod ? receiver : receiver ? member(receiver, name, callee, frame) : evaluate(callee, frame);
  frame.machine.values.set(callee, target);
  if (isNullish(target)) return inheriting(receiver?.kind === "object" ? UNKNOWN : UNDEFINED, target);
  const call = { node, args: arrayLiteral(node.arguments, frame).items, frame };
  return isMethod ? callMethod(target, name, call) : callValue(target, call);
}

function conditional(node: ts.ConditionalExpression, frame: Frame): Value {
  const arms = branchesOf("ternary", node.condition, evaluate(node.condition, frame), frame).map((condition) => ({
    conditions: [condition],
    value: evaluate(condition.holds ? node.whenTrue : node.whenFalse, under(frame, condition)),
  }));
  return ternary(node, arms, frame);
}

function constructed(node: ts.NewExpression, frame: Frame): Value {
  const args = (node.arguments ?? []).map((each) => evaluate(each, frame));
  const name = node.expression.getText();
  return findVariable(frame.scope, name) ? unknownFrom(args) : constructGlobal(name, args, node, frame);
}

function globalNamed(name: string): Value {
  if (name === "undefined") return UNDEFINED;
  return GLOBALS.test(name) ? { kind: "api", owner: "global", name } : UNKNOWN;
}

function templateParts(node: ts.TemplateLiteral, frame: Frame): Value[] {
  if (!ts.isTemplateExpression(node)) return [literal(node)];
  return [
    literal(node.head),
    ...node.templateSpans.flatMap((each) => [evaluate(each.expression, frame), literal(each.literal)]),
  ];
}

export function propertyKey(name: ts.Node, frame: Frame): Value {
  if (ts.isComputedPropertyName(name)) return evaluate(name.expression, frame);
  return keyText(name) === undefined ? UNKNOWN : plain(keyText(name));
}

function objectLiteral(node: ts.ObjectLiteralExpression, frame: Frame): Value {
  const object = objectOf([], frame.conditions);
  for (const property of node.properties) {
    if (ts.isSpreadAssignment(property)) {
      const { entries, open } = entriesOf(evaluate(property.expression, frame), property, frame);
      // What is not known may replace any key before it.
      if (open)
        for (const [key, entry] of object.entries) object.entries.set(key, { ...entry, value: uncertain(entry.value) });
      for (const [key, entry] of entries) object.entries.set(key, entry);
      object.identity.open ||= open;
      continue;
    }
    const shorthand = ts.isShorthandPropertyAssignment(property) ? property.name : property;
    const source = ts.isPropertyAssignment(property) ? property.initializer : shorthand;
    const key = propertyKey(property.name, frame);
    setMember(object, key, { value: evaluate(source, frame), node: source, key: property.name }, frame);
  }
  return object;
}

const uncertain = (value: Value): Value =>
  value.kind === "plain" ? { kind: "either", options: [value, UNKNOWN] } : value;

/** Also the arguments of a call. */
function arrayLiteral(elements: readonly ts.Expression[], frame: Frame) {
  const list = listOf([], frame.conditions);
  for (const node of elements) {
    if (!ts.isSpreadElement(node)) list.items.push({ value: evaluate(node, frame), node });
    else spreadItems(list, evaluate(node.expression, frame), node);
  }
  return list;
}

const LOGICAL = ["&&", "||", "??"];
const COMPARISONS = ["==", "===", "!=", "!==", "<=", ">="];

function binaryExpression(node: ts.BinaryExpression, frame: Frame): Value {
  const written = operatorOf(node) ?? "";
  const assigns = written.endsWith("=") && !COMPARISONS.includes(written);
  const operator = assigns ? written.slice(0, -1) : written;
  let value: Value;
  if (!operator) value = evaluate(node.right, frame);
  else if (LOGICAL.includes(operator)) value = logical(operator, node, frame);
  else value = binary(operator, evaluate(node.left, frame), evaluate(node.right, frame), node, frame);
  if (assigns) assign(node.left, value, node.right, frame);
  return value;
}

function logical(operator: string, node: ts.BinaryExpression, frame: Frame): Value {
  const left = evaluate(node.left, frame);
  if (operator === "??") return coalesce(left, () => evaluate(node.right, frame), node, frame);
  const form = operator === "&&" ? "and" : "or";
  const arms = branchesOf(form, node.left, left, frame).map((condition) => ({
    conditions: [condition],
    value: condition.holds === (form === "and") ? evaluate(node.right, under(frame, condition)) : left,
  }));
  return shortCircuit(form, left, arms, node, frame);
}

function unaryExpression(node: ts.PrefixUnaryExpression | ts.PostfixUnaryExpression, frame: Frame): Value {
  const operator = ts.tokenToString(node.operator) ?? "";
  const operand = evaluate(node.operand, frame);
  if (operator.length === 1) return unary(operator, operand, node, frame);
  const changed = binary(operator.slice(1), operand, plain(1), node, frame);
  assign(node.operand, changed, node, frame);
  return ts.isPrefixUnaryExpression(node) ? changed : operand;
}

function assign(target: ts.Node, value: Value, source: ts.Node, frame: Frame): void {
  const node = bare(target);
  if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) {
    const keyNode = ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression;
    const key = ts.isPropertyAccessExpression(node) ? plain(node.name.text) : evaluate(keyNode, frame);
    setMember(evaluate(node.expression, frame), key, { value, node: source, key: keyNode }, frame);
    return;
  }
  // The names of a destructuring assignment are not followed.
  for (const name of descendants(node).filter(ts.isIdentifier)) {
    const variable = findVariable(frame.scope, name.text);
    const before = variableValue(frame.scope, name.text) ?? UNKNOWN;
    if (variable)
      variable.value = afterWrite(before, name === node ? value : UNKNOWN, variable.createdUnder, frame, "value");
    noteAlias(name.text, value, frame);
  }
}
