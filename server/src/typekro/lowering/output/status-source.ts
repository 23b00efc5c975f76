import ts from "typescript";
import { code } from "../../../text/words";
import { celFix } from "../../fixes/cel-expr";
import type { Leaf } from "../../fixes/status";
import { constantNamed } from "../../fixes/to-cel";
import type { Machine } from "../../values/frame";
import { quote } from "../../values/places";
import {
  bare,
  calleeText,
  chainRoot,
  descendants,
  hasLiteralId,
  isFunction,
  isInside,
  isNamed,
  isReturned,
  isVariable,
  keyText,
  mentions,
  operatorOf,
  syntaxOf,
  wrapped,
} from "../../values/syntax";
import type { Fault, Resource, Run } from "../../values/types";
import { isRef, optionsOf } from "../../values/values";
import { isBuilderTranslated } from "../control-flow/status-builder";
import { guessedId } from "../versions";
import { idsOf } from "./topology";

// Where a status field is a constant while TypeKro renders, it makes CEL from the field's text. Mirrors
// src/core/expressions/composition/imperative-analyzer.ts and src/core/serialization/status-analysis-pipeline.ts.

/** The nodes of that text, with the function's own constants in place of their names. Nothing if it is not read. */
function textOf({ value, node, run }: Leaf): ts.Node[] | undefined {
  const { build, buildStatus } = run.composition;
  const isConstant = optionsOf(value).every(
    ({ kind, from, via }) => !via && (kind === "plain" || (kind === "unknown" && !!from?.length)),
  );
  if (buildStatus || build.kind !== "function" || !isConstant || value.via || value.status || !isReturned(node, run))
    return undefined;
  const nodes = [node];
  for (const each of nodes) {
    const source = aliased(each, build.node);
    if (!source) ts.forEachChild(each, (child) => void (ts.isTypeNode(child) || nodes.push(child)));
    else if (!nodes.includes(source)) nodes.push(source);
  }
  return nodes.filter((each) => !aliased(each, build.node));
}

/** What TypeKro puts in place of a constant, or of a key of a constant object. */
function aliased(node: ts.Node, build: ts.Node): ts.Node | undefined {
  const source = initializerOf(node, build);
  const isKept = [
    ts.isCallExpression,
    ts.isNewExpression,
    ts.isObjectLiteralExpression,
    ts.isArrayLiteralExpression,
    isFunction,
  ];
  return source && !isKept.some((is) => is(source)) ? source : undefined;
}

function initializerOf(node: ts.Node, build: ts.Node): ts.Node | undefined {
  if (isVariable(node)) {
    const source = constantNamed(node);
    return source && isInside(source, build) ? bare(source) : undefined;
  }
  const object = ts.isPropertyAccessExpression(node) ? initializerOf(bare(node.expression), build) : undefined;
  if (!object || !ts.isObjectLiteralExpression(object) || !ts.isPropertyAccessExpression(node)) return undefined;
  const property = object.properties.find(({ name }) => name && keyText(name) === node.name.text);
  return property && (ts.isPropertyAssignment(property) ? bare(property.initializer) : property.name);
}

const SECTION = /^(status|metadata|spec|data)$/;

/** `a.status.` or `spec.`, with plain dots. */
function isRead(node: ts.Node): boolean {
  const { parent } = wrapped(node);
  const isAlias = !ts.isPropertyAccessExpression(parent) && "initializer" in parent;
  const goesOn =
    ts.isPropertyAccessExpression(parent) && !parent.questionDotToken && parent.expression === wrapped(node);
  if (!isAlias && !goesOn) return false;
  if (!ts.isPropertyAccessExpression(node)) return isNamed(node, "spec");
  const owner = bare(node.expression);
  return (
    SECTION.test(node.name.text) &&
    !node.questionDotToken &&
    (ts.isIdentifier(owner) || ts.isPropertyAccessExpression(owner))
  );
}

/** A ternary on the spec is copied by another part of TypeKro. */
export function testsSpec({ node, path, run }: Leaf): boolean {
  const inner = bare(node);
  return path.length === 1 && ts.isConditionalExpression(inner) && mentions(inner.condition, run.specName);
}

/** Why TypeKro makes no CEL of a field that is computed from a resource. */
export function whyNotTranslated(leaf: Leaf, { values }: Machine): string | undefined {
  const nodes = testsSpec(leaf) ? undefined : textOf(leaf);
  const calls = nodes?.filter(ts.isCallExpression) ?? [];
  const receiverOf = ({ expression }: ts.CallExpression) =>
    ts.isPropertyAccessExpression(expression) ? values.get(expression.expression) : undefined;
  // TypeKro translates what is asked of a collection of resources in a way of its own.
  if (!nodes || calls.some((call) => receiverOf(call)?.kind === "unknown" && call.arguments.some(isFunction)))
    return undefined;
  const { build } = leaf.run.composition;
  const body = build.kind === "function" ? build.node.body : undefined;
  if (body && ts.isBlock(body) && !body.statements.some(ts.isReturnStatement))
    return "is computed in a `return` that stands inside another statement, where TypeKro does not look";
  const helper = calls.find(
    ({ expression }) => ts.isIdentifier(expression) && values.get(expression)?.kind === "function",
  );
  if (helper) return `calls ${code(calleeText(helper))} inside an expression, which TypeKro does not translate`;
  const callback = calls.find(
    (call) => /^(some|every|filter)$/.test(calleeText(call)) && call.arguments.some(isFunction),
  );
  if (callback) return `gives a callback to ${code(calleeText(callback))}, which TypeKro does not translate`;
  const maker = calls.find(({ arguments: [first] }) => first && ts.isObjectLiteralExpression(first));
  if (maker)
    return `is computed from text that holds the call of ${code(calleeText(maker))}, which TypeKro does not translate`;
  const whole = nodes.find((each) => each === bare(each));
  // Such a call gives `undefined`, which only `?.` or an operator gets past.
  const isFinal = (call: ts.Node, { parent } = wrapped(call)) =>
    call === whole ||
    ((ts.isPropertyAccessExpression(parent) || ts.isElementAccessExpression(parent)) && !parent.questionDotToken);
  const method = calls.find(
    (call) => receiverOf(call)?.kind === "ref" && isFinal(call) && !/^(toString|orValue)$/.test(calleeText(call)),
  );
  if (method) return `calls ${code(calleeText(method))} on a placeholder, which has no such method`;
  if (calls.some((call) => values.get(call)?.kind === "cel"))
    return "puts JavaScript's operators round a `Cel` expression";
  if (nodes.some(isRead)) return undefined;
  return nodes.some((each) => each.getText().includes(".status?."))
    ? "reads the resource with `status?.`, and TypeKro translates only what has `status.`"
    : "is computed, and has no read of the form `name.status.field`, with plain dots, for TypeKro to find";
}

/** The first name that TypeKro copies into the status, and that means nothing there. */
export function copiedNameFault(leaf: Leaf, machine: Machine): Fault[] {
  const nodes = (testsSpec(leaf) ? undefined : textOf(leaf)) ?? [];
  const name = nodes.filter(isVariable).find((each) => isForeign(each, leaf, machine));
  const translated = isBuilderTranslated(leaf.run) ? descendants(leaf.node) : nodes;
  const template = translated.find(ts.isTemplateLiteral);
  if (!name && template && template !== translated.find((each) => bare(each) === each)) {
    const effect =
      "TypeKro copies this template literal into the status without its quotes, so the field is no longer this expression.";
    return [{ kind: "javascript-in-cel", node: template, effect, refs: [], fixes: () => celFix(leaf.node, machine) }];
  }
  if (!name)
    return nodes
      .filter(isOnlyJavaScript)
      .slice(0, 1)
      .map((node) => {
        const effect = `TypeKro copies ${quote(node)} into the status, where it means nothing, so kro refuses the RGD.`;
        return { kind: "javascript-in-cel", node, effect, refs: [], fixes: () => celFix(leaf.node, machine) };
      });
  const value = machine.values.get(name);
  const id = value?.kind === "resource" ? value.resource.id : undefined;
  const effect = id
    ? `TypeKro copies the name ${quote(name)} into the status, and cannot tell that it holds ${code(id)}, so the RGD reads another resource, or none. Give the variable the name of the id.`
    : `TypeKro copies the name ${quote(name)} into the status, where it means nothing, so kro refuses the RGD.`;
  return [{ kind: "javascript-in-cel", node: name, effect, refs: [], fixes: () => celFix(leaf.node, machine) }];
}

const isOnlyJavaScript = (node: ts.Node): boolean =>
  ts.isRegularExpressionLiteral(node) ||
  node.kind === ts.SyntaxKind.ThisKeyword ||
  (ts.isCallExpression(node) && /^(some|every)$/.test(calleeText(node))) ||
  (ts.isCallExpression(node) &&
    calleeText(node) === "includes" &&
    (ts.isConditionalExpression(node.parent) || ts.isArrayLiteralExpression(chainRoot(node.expression))));

function isForeign(name: ts.Identifier, { run }: Leaf, { values }: Machine): boolean {
  const [value, { parent }, { build }] = [values.get(name), wrapped(name), run.composition];
  const isOwn = build.kind === "function" && ts.findAncestor(name, isFunction) === build.node;
  if (!value || !isOwn || /^(spec|resources)$/.test(name.text)) return false;
  if (name.text === run.specName) return true;
  if (value.kind === "resource") return !isResolved(name, value.resource, build.node, run);
  if (value.kind === "object")
    return !value.entries.has("status") && !value.identity.open && chainRoot(parent) === name;
  const isDeclared = syntaxOf(build).some(
    (each) => (ts.isVariableDeclaration(each) || ts.isBindingElement(each)) && isNamed(each.name, name.text),
  );
  // An operand from outside the function is found in the emitted RGD.
  const isOperand = ts.isBinaryExpression(parent) && !/^(&&|\|\|)$/.test(operatorOf(parent) ?? "");
  return (
    (isDeclared || !(isOperand || name.text === "undefined" || isArm(name))) && (value.kind === "plain" || isRef(value))
  );
}

const isArm = (node: ts.Node): boolean => ts.isConditionalExpression(node.parent) && node.parent.condition !== node;

/** TypeKro knows a variable that a call with a literal `id` sets, and guesses at any other. */
function isResolved(name: ts.Identifier, resource: Resource, build: ts.Node, { rendering }: Run): boolean {
  const source = initializerOf(name, build);
  if (source && ts.isCallExpression(source) && hasLiteralId(source)) return true;
  const ids = idsOf(rendering);
  const kept = rendering.resources.filter(({ role }) => role !== "hoisted");
  const guess = guessedId(name.text, [...new Set(kept.flatMap((each) => ids.get(each) ?? []))]);
  return resource.role === "hoisted" || kept.some(({ id }) => !id) || guess === ids.get(resource);
}
