import { type Call, type Expr, type Index, type Select, stringConstant, ungroup } from "../../../cel/ast";
import { macroFor } from "../../../cel/callee";
import { memo } from "../../../text/memo";
import type { Expression } from "../../read/node";
import { canonical } from "../guards";
import type { TypedGraph } from "../typed-graph";

export type Step = Select | Index;

export const isStep = (node: Expr): node is Step => node.kind === "select" || node.kind === "index";

export const isMethod = (node: Expr | undefined, names: RegExp): node is Call & { target: Expr } =>
  node?.kind === "call" && node.target !== undefined && names.test(node.name.text);

export const isHas = (node: Expr | undefined): boolean =>
  node?.kind === "call" && !node.target && node.name.text === "has";

/** The `x` of `size(x)` or `x.size()`. */
export const sized = (node: Expr): Expr | undefined =>
  node.kind === "call" && node.name.text === "size" ? (node.target ?? node.args[0]) : undefined;

export function intConstant(expression: Expr): number | undefined {
  const node = ungroup(expression);
  return node.kind === "literal" && node.type === "int" ? Number(node.value) : undefined;
}

export const keyOf = (step: Step): string | number | undefined =>
  step.kind === "select" ? step.field.text : (stringConstant(step.index) ?? intConstant(step.index));

/** The steps of `a.b[0].c` in the order written, and what they start from. */
export function chainOf(expression: Expr): { root: Expr; steps: Step[] } {
  const steps: Step[] = [];
  let root = ungroup(expression);
  for (; isStep(root); root = ungroup(root.operand)) steps.unshift(root);
  return { root, steps };
}

/** The same for all ways to read one value: `a.b`, `a["b"]` and `a.?b.orValue([])`. */
export const pathOf: (expression: Expr) => string = memo((expression: Expr) => {
  const node = ungroup(expression);
  if (isStep(node)) {
    return `${pathOf(node.operand)}/${keyOf(node) ?? (node.kind === "index" ? canonical(node.index) : "")}`;
  }
  return isMethod(node, /^(orValue|value)$/) ? pathOf(node.target) : canonical(node);
});

/** Tells the calls of an expression that are macros with variables. */
export function macrosIn(graph: TypedGraph, expression: Expression): (call: Call) => boolean {
  const { calls, locals } = graph.checked(expression);
  return (call) => locals.length > 0 && !!macroFor(call, calls.get(call) ?? "", graph.environment)?.variables;
}

const hasOptionalStep = (node: Expr): boolean =>
  isStep(node) && (node.optional || hasOptionalStep(ungroup(node.operand)));

/** Whether a read only asks for a value: `has(a.b)`, `a.?b`, `a[?0]`, or a later step of such a chain. */
export const isPresenceTest = (graph: TypedGraph, expression: Expression, node: Step, parent: Expr | undefined) =>
  isHas(parent) || hasOptionalStep(node) || graph.checked(expression).types.get(node.operand)?.kind === "optional";
