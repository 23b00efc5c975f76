import ts from "typescript";
import { branchesOf } from "../lowering/control-flow/conditions";
import { coalesce, shortCircuit } from "../lowering/control-flow/logical";
import { ternary } from "../lowering/control-flow/ternary";
import { celTag } from "../lowering/library/cel-helpers";
import { globalNamed } from "../lowering/placeholders/built-ins";
import { joinedText } from "../lowering/placeholders/frozen";
import { spreadItems } from "../lowering/placeholders/iteration";
import { add } from "../lowering/placeholders/lists";
import { entriesOf, indexed, lettersOf, member, replacing, setMember } from "../lowering/placeholders/members";
import { binary, unary } from "../lowering/placeholders/operators";
import { textOfUrl } from "../lowering/placeholders/urls";
import { inheriting, interpolate } from "../values/derived";
import { type Frame, step, under } from "../values/frame";
import { variableValue } from "../values/scope";
import { bare, isFunction, keyText, operatorOf } from "../values/syntax";
import type { ObjectValue, Value } from "../values/types";
import { holdsRef, isNullish, listOf, OPAQUE, objectOf, plain, stringOf, UNDEFINED, UNKNOWN } from "../values/values";
import { assign } from "./assignments";
import { boundTo, callMethod, callValue } from "./calls";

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
  [ts.SyntaxKind.ImportKeyword, globalNamed("require")],
]);

const literal = (node: ts.LiteralLikeNode): Value => ({ kind: "plain", value: node.text, literal: node });

function dispatch(node: ts.Node, frame: Frame): Value {
  if (ts.isIdentifier(node))
    return (
      variableValue(frame.scope, node.text) ??
      (node.text === "undefined" ? UNDEFINED : (globalNamed(node.text) ?? UNKNOWN))
    );
  if (node.kind === ts.SyntaxKind.ThisKeyword) return self(frame);
  if (node.kind === ts.SyntaxKind.SuperKeyword) return variableValue(frame.scope, "super") ?? UNKNOWN;
  if (ts.isStringLiteralLike(node)) return literal(node);
  if (ts.isNumericLiteral(node)) return plain(Number(node.text));
  if (ts.isPropertyAccessExpression(node)) {
    // The name is empty while the author has typed only the dot.
    if (!node.name.text) return OPAQUE;
    const receiver = node.expression.kind === ts.SyntaxKind.SuperKeyword ? self(frame) : undefined;
    return member(evaluate(node.expression, frame), node.name.text, node, frame, receiver);
  }
  if (ts.isElementAccessExpression(node)) {
    return indexed(evaluate(node.expression, frame), evaluate(node.argumentExpression, frame), node, frame);
  }
  if (ts.isCallExpression(node)) return evaluateCall(node, frame);
  if (ts.isObjectLiteralExpression(node)) return objectLiteral(node, frame);
  if (ts.isArrayLiteralExpression(node)) return arrayLiteral(node.elements, frame);
  if (ts.isTemplateExpression(node))
    return joinedText(
      templateParts(node, frame).map((part) => asText(part, node, frame)),
      node,
      frame,
    );
  if (ts.isTaggedTemplateExpression(node)) return taggedTemplate(node, frame);
  if (ts.isConditionalExpression(node)) return conditional(node, frame);
  if (ts.isBinaryExpression(node)) return binaryExpression(node, frame);
  if (ts.isPrefixUnaryExpression(node) || ts.isPostfixUnaryExpression(node)) return unaryExpression(node, frame);
  if (ts.isTypeOfExpression(node)) return unary("typeof", evaluate(node.expression, frame), node, frame);
  if (ts.isRegularExpressionLiteral(node)) return { kind: "pattern", source: node.text };
  if (ts.isNewExpression(node)) {
    const callee = evaluate(node.expression, frame);
    return frame.machine.evaluator.construct(callee, {
      node,
      args: arrayLiteral(node.arguments ?? [], frame).items,
      frame,
    });
  }
  if (ts.isClassLike(node)) return frame.machine.evaluator.defineClass(node, frame);
  if (ts.isYieldExpression(node)) return yielded(node, frame);
  if (ts.isDeleteExpression(node)) assign(node.expression, UNDEFINED, node, frame);
  if (ts.isVoidExpression(node)) evaluate(node.expression, frame);
  if (isFunction(node)) {
    frame.machine.closures.set(node, frame.scope);
    return { kind: "function", node, scope: frame.scope };
  }
  return KEYWORDS.get(node.kind) ?? (ts.isVoidExpression(node) ? UNDEFINED : UNKNOWN);
}

function evaluateCall(node: ts.CallExpression, frame: Frame): Value {
  const callee = bare(node.expression);
  const { evaluator, values } = frame.machine;
  frame.run?.rendering.reached.add(node);
  const call = () => ({ node, args: arrayLiteral(node.arguments, frame).items, frame });
  if (callee.kind === ts.SyntaxKind.SuperKeyword) return evaluator.constructParent(call());
  if (!ts.isPropertyAccessExpression(callee) && !ts.isElementAccessExpression(callee)) {
    const target = evaluate(callee, frame);
    return isNullish(target) ? inheriting(UNDEFINED, target) : callValue(target, call());
  }
  const receiver = evaluate(callee.expression, frame);
  const key = ts.isPropertyAccessExpression(callee)
    ? plain(callee.name.text)
    : evaluate(callee.argumentExpression, frame);
  if (isNullish(receiver)) return inheriting(UNDEFINED, receiver);
  const name = stringOf(key);
  if (name !== undefined && !["object", "module", "api"].includes(receiver.kind))
    return callMethod(receiver, name, call());
  const target = indexed(receiver, key, callee, frame);
  values.set(callee, target);
  if (isNullish(target)) return inheriting(node.questionDotToken ? UNDEFINED : UNKNOWN, target);
  return callValue(
    boundTo(callee.expression.kind === ts.SyntaxKind.SuperKeyword ? self(frame) : receiver, target),
    call(),
  );
}

const self = ({ scope }: Frame): Value => variableValue(scope, "this") ?? UNKNOWN;

function conditional(node: ts.ConditionalExpression, frame: Frame): Value {
  const arms = branchesOf("ternary", node.condition, evaluate(node.condition, frame), frame).map((condition) => ({
    conditions: [condition],
    value: evaluate(condition.holds ? node.whenTrue : node.whenFalse, under(frame, condition)),
  }));
  return ternary(node, arms, frame);
}

function taggedTemplate(node: ts.TaggedTemplateExpression, frame: Frame): Value {
  const [tag, parts] = [evaluate(node.tag, frame), templateParts(node.template, frame)];
  if (tag.kind === "api" && tag.name === "String.raw") {
    const raw = (part: Value) =>
      part.kind === "plain" && part.literal && ts.isTemplateLiteralToken(part.literal)
        ? { ...part, value: part.literal.rawText ?? part.value }
        : part;
    return interpolate(parts.map((part, index) => (index % 2 === 0 ? raw(part) : part)));
  }
  const entries = (parity: number) => parts.flatMap((value, index) => (index % 2 === parity ? { value, node } : []));
  const args = [{ value: listOf(entries(0), frame.conditions), node }, ...entries(1)];
  return celTag(tag, parts) ?? callValue(tag, { node, args, frame });
}

function yielded(node: ts.YieldExpression, frame: Frame): Value {
  const list = variableValue(frame.scope, "yield");
  const items = listOf([], frame.conditions);
  const value = node.expression ? evaluate(node.expression, frame) : UNDEFINED;
  if (node.asteriskToken) spreadItems(items, value, node);
  else items.items.push({ value, node: node.expression ?? node });
  if (list?.kind !== "list") return UNKNOWN;
  list.identity.open ||= items.identity.open;
  return add(list, "push", { args: items.items, frame });
}

/** An object in a template literal is what its own `toString` gives. */
function asText(value: Value, node: ts.Node, frame: Frame): Value {
  if (value.kind === "list" && value.identity.collection === "URL") return textOfUrl(value);
  const method = value.kind === "object" && !value.via ? member(value, "toString", node, frame) : undefined;
  return method?.kind === "function"
    ? frame.machine.evaluator.callClosure({ self: value, ...method }, [], frame)
    : value;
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
      for (const [key, entry] of entries) object.entries.set(key, replacing(object.entries.get(key), entry));
      object.identity.open ||= open;
      continue;
    }
    defineMember(object, property, frame);
  }
  return object;
}

export function defineMember(
  object: ObjectValue,
  node: Exclude<ts.ObjectLiteralElementLike, ts.SpreadAssignment>,
  frame: Frame,
): void {
  const shorthand = ts.isShorthandPropertyAssignment(node) ? node.name : node;
  const source = ts.isPropertyAssignment(node) ? node.initializer : shorthand;
  const [key, value] = [propertyKey(node.name, frame), evaluate(source, frame)];
  const name = stringOf(key);
  if (!ts.isAccessor(node) || name === undefined)
    setMember(object, key, { value, node: source, key: node.name }, frame);
  else {
    const { identity, entries } = object;
    identity.accessors ??= new Map();
    identity.accessors.set(name, { ...identity.accessors.get(name), [ts.isGetAccessor(node) ? "get" : "set"]: value });
    entries.set(name, { value: OPAQUE, node, key: node.name });
  }
}

const uncertain = (value: Value): Value =>
  value.kind === "plain" ? { kind: "either", options: [value, UNKNOWN] } : value;

/** Also the arguments of a call. */
function arrayLiteral(elements: readonly ts.Expression[], frame: Frame) {
  const list = listOf([], frame.conditions);
  for (const node of elements) {
    if (!ts.isSpreadElement(node)) list.items.push({ value: evaluate(node, frame), node });
    else {
      const source = evaluate(node.expression, frame);
      spreadItems(list, source.kind === "text" && holdsRef(source) ? lettersOf(source, node, frame) : source, node);
    }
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
