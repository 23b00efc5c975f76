import ts from "typescript";
import type { Guard, Machine } from "./frame";
import { optionalFlagSlip } from "./guards";
import { atomsOf, bare, calleeName, chainRoot, isInside, isNamed, operatorOf, quote } from "./syntax";
import { refsBehind, type Slip, type Value } from "./values";

const CEL_OPERATORS = /^([=!]==?|[<>]=?|&&|\|\||[-+*/%!])$/;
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
    const isMethod = ts.isPropertyAccessExpression(node.expression) && CEL_METHODS.test(calleeName(node)?.text ?? "");
    return isMethod ? firstOf([node.expression, ...node.arguments]) : node;
  }
  // TypeKro puts `schema.` only before a `spec` that a dot follows.
  if (ts.isElementAccessExpression(node) && ts.isIdentifier(bare(node.expression))) return node;
  if (ONLY_JAVASCRIPT.some((is) => is(node)) || !CEL_OPERATORS.test(operatorOf(node) ?? "!")) return node;
  const parts: ts.Node[] = [];
  if (ts.isPropertyAssignment(node)) parts.push(node.initializer);
  else ts.forEachChild(node, (child) => void parts.push(child));
  return firstOf(parts);
}

/** What is wrong with the CEL that TypeKro makes from the text of a test, or of the whole ternary `node`. */
export function pastedSlip(node: ts.Node, guard: Guard, machine: Machine): Slip | undefined {
  const { test, own } = guard;
  const refs = refsBehind(guard.value);
  const inTernary = node !== test;
  const isKnown = (name: ts.Identifier) =>
    isNamed(name, own?.specName) ||
    machine.values.get(name)?.kind === "resource" ||
    (inTernary && isLocal(name, guard));
  const foreign = notCel(node, isKnown);
  const target = inTernary ? "the field's CEL" : "`includeWhen`";
  if (foreign) {
    const effect = `TypeKro copies the text ${quote(foreign)} into ${target}, where it means nothing, so kro refuses the RGD.`;
    return { kind: "javascript-in-cel", node: isInside(foreign, test) ? test : foreign, effect, refs };
  }
  for (const atom of atomsOf(test)) {
    const value = machine.values.get(atom);
    const ref = value?.kind === "ref" && isNamed(chainRoot(atom), own?.specName) ? value : undefined;
    if (ref?.optional && ref.shape.kind === "boolean") return optionalFlagSlip(ref, atom);
    if (comparesWithNull(atom)) {
      const effect = `TypeKro makes ${quote(atom)} the test in ${target}. In CEL an absent field is not \`null\`, so kro refuses the RGD.`;
      return { kind: "javascript-in-cel", node: atom, effect, refs };
    }
    const isMapValue = ref && ts.isPropertyAccessExpression(atom) && isMap(machine.values.get(atom.expression));
    const isLength = ts.isPropertyAccessExpression(atom) && atom.name.text === "length" && value?.kind === "plain";
    if (
      isLength ||
      (ref && (!ref.optional || isMapValue) && ref.shape.kind !== "boolean" && ref.shape.kind !== "unknown")
    ) {
      const effect = `TypeKro makes ${quote(atom)} the test in ${target}. CEL has no truthiness and this is no boolean, so kro refuses the RGD.`;
      return { kind: "javascript-in-cel", node: atom, effect, refs };
    }
  }
  return undefined;
}

const comparesWithNull = (node: ts.Node): boolean =>
  ts.isBinaryExpression(node) && /=/.test(operatorOf(node) ?? "") && node.right.kind === ts.SyntaxKind.NullKeyword;

const isMap = (value: Value | undefined): boolean =>
  value?.kind === "ref" && value.shape.kind === "map" && !value.optional;

/** In a ternary, TypeKro puts the function's own variables in place of their names. */
function isLocal(name: ts.Identifier, { own }: Guard): boolean {
  const build = own?.composition.build;
  return build?.kind === "function" && name.text !== "undefined" && !build.scope.find(name.text);
}
