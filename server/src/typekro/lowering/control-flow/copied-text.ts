import ts from "typescript";
import { includeWhenFix } from "../../fixes/include-when";
import { refsBehind } from "../../values/derived";
import { type Frame, type Machine, report } from "../../values/frame";
import { quote } from "../../values/places";
import { findVariable } from "../../values/scope";
import {
  bare,
  calleeText,
  chainRoot,
  descendants,
  hasLiteralId,
  isInside,
  isLength,
  isNamed,
  logicalOperands,
  operatorOf,
} from "../../values/syntax";
import type { Condition, Fault, Value } from "../../values/types";
import { LOWERED_CALLEES } from "../versions";
import { namesSpec, optionalFlagFault, varies } from "./conditions";

const CEL_OPERATORS = /^([=!]==?|[<>]=?|&&|\|\||[-+*/%!]|in)$/;
const CEL_METHODS = /^(startsWith|endsWith|split|trim|join|replace|substring|indexOf|charAt)$/;

const ONLY_JAVASCRIPT = [ts.isTypeOfExpression, ts.isNewExpression, ts.isRegularExpressionLiteral, ts.isSpreadElement];

/** The first part of an expression that is not CEL, though TypeKro copies its text into the RGD. */
export function notCel(source: ts.Node, isKnown: (name: ts.Identifier) => boolean): ts.Node | undefined {
  const node = bare(source);
  const firstOf = (parts: readonly ts.Node[]) => parts.map((part) => notCel(part, isKnown)).find(Boolean);
  if (ts.isIdentifier(node)) return isKnown(node) || !node.text ? undefined : node;
  if (ts.isPropertyAccessExpression(node)) {
    const keys = bare(node.expression);
    const counted =
      node.name.text === "length" && ts.isCallExpression(keys) && keys.expression.getText() === "Object.keys";
    return firstOf(counted ? keys.arguments : [node.expression]);
  }
  if (ts.isCallExpression(node)) {
    const isMethod = ts.isPropertyAccessExpression(node.expression) && CEL_METHODS.test(calleeText(node));
    return isMethod ? firstOf([node.expression, ...node.arguments]) : node;
  }
  // TypeKro puts `schema.` only before a `spec` that a dot follows.
  if (ts.isElementAccessExpression(node) && ts.isIdentifier(bare(node.expression))) return node;
  if (ts.isBinaryExpression(node) && operatorOf(node) === "in" && ts.isIdentifier(bare(node.right))) return node;
  if (ONLY_JAVASCRIPT.some((is) => is(node)) || !CEL_OPERATORS.test(operatorOf(node) ?? "!")) return node;
  // In CEL, a key without quotes is a variable.
  if (ts.isPropertyAssignment(node) && ts.isIdentifier(node.name)) return node.name;
  const parts: ts.Node[] = [];
  if (ts.isPropertyAssignment(node)) parts.push(node.initializer);
  else ts.forEachChild(node, (child) => void parts.push(child));
  return firstOf(parts);
}

/** What is wrong with the CEL that TypeKro makes from the text of a test, or of the whole ternary `node`. */
export function copiedTextFault(node: ts.Node, condition: Condition, machine: Machine): Fault | undefined {
  const { test, writtenIn } = condition;
  const refs = refsBehind(condition.value);
  const inTernary = node !== test;
  const isKnown = (name: ts.Identifier) =>
    isNamed(name, writtenIn?.specName) ||
    machine.values.get(name)?.kind === "resource" ||
    (inTernary && isLocal(name, condition));
  const foreign = notCel(node, isKnown);
  const target = inTernary ? "the field's CEL" : "`includeWhen`";
  if (foreign) {
    const effect = `TypeKro copies the text ${quote(foreign)} into ${target}, where it means nothing, so kro refuses the RGD.`;
    return { kind: "javascript-in-cel", node: isInside(foreign, test) ? test : foreign, effect, refs };
  }
  for (const operand of logicalOperands(test)) {
    const value = machine.values.get(operand);
    const ref = value?.kind === "ref" && isNamed(chainRoot(operand), writtenIn?.specName) ? value : undefined;
    if (ref?.optional && ref.shape.kind === "boolean") return optionalFlagFault(ref, operand);
    if (comparesWithNull(operand)) {
      const effect = `TypeKro makes ${quote(operand)} the test in ${target}. In CEL an absent field is not \`null\`, so kro refuses the RGD.`;
      return { kind: "javascript-in-cel", node: operand, effect, refs };
    }
    const isMapValue = ref && ts.isPropertyAccessExpression(operand) && isMap(machine.values.get(operand.expression));
    const isKnownLength = isLength(operand) && value?.kind === "plain";
    if (
      isKnownLength ||
      (ref && (!ref.optional || isMapValue) && ref.shape.kind !== "boolean" && ref.shape.kind !== "unknown")
    ) {
      const effect = `TypeKro makes ${quote(operand)} the test in ${target}. CEL has no truthiness and this is no boolean, so kro refuses the RGD.`;
      return { kind: "javascript-in-cel", node: operand, effect, refs };
    }
  }
  return undefined;
}

const comparesWithNull = (node: ts.Node): boolean =>
  ts.isBinaryExpression(node) && /=/.test(operatorOf(node) ?? "") && node.right.kind === ts.SyntaxKind.NullKeyword;

const isMap = (value: Value | undefined): boolean =>
  value?.kind === "ref" && value.shape.kind === "map" && !value.optional;

/** In a ternary, TypeKro puts the function's own variables in place of their names. */
function isLocal(name: ts.Identifier, { writtenIn }: Condition): boolean {
  const build = writtenIn?.composition.build;
  return build?.kind === "function" && name.text !== "undefined" && !findVariable(build.scope, name.text);
}

/** TypeKro copies the test of an `if` around a factory into `includeWhen`, even one that we cannot work out. */
export function reportCopiedTest(node: ts.IfStatement, condition: Condition, frame: Frame): void {
  if (varies(condition) || !namesSpec(condition) || frame.run?.outer || frame.run?.composition.buildStatus) return;
  const isLowered = (call: ts.CallExpression) => {
    const callee = calleeText(call);
    return LOWERED_CALLEES.has(callee) && callee !== "Namespace" && hasLiteralId(call);
  };
  const hasFactory = descendants(node).filter(ts.isCallExpression).some(isLowered);
  const fault = hasFactory && copiedTextFault(condition.test, condition, frame.machine);
  if (fault) report(frame, { fixes: () => includeWhenFix(condition.test, frame), ...fault });
}
