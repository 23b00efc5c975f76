import { type Expr, ungroup, walk } from "../../../cel/ast";
import { SchemaStruct } from "../../../kube/schema/cel-types";
import type { Expression } from "../../read/node";
import { walkGuarded } from "../guards";
import type { TypedGraph } from "../typed-graph";
import { resourceNamed } from "./empty";
import { chainOf, isHas, isMethod, isPresenceTest, isStep, keyOf, macrosIn, pathOf, type Step, sized } from "./paths";
import { absent, awaitedBy, premisesOf, rulesOut } from "./premises";

export interface LateGuard {
  /** The first step that may be absent, which the guard takes for granted. */
  readonly step: Step;
  /** `has(…)`, `… in …`, `size(…)`, or the step that is written with `?`. */
  readonly test: Expr;
}

export function lateGuardsIn(graph: TypedGraph, expression: Expression): LateGuard[] {
  // No step is doubtful but below these.
  if (!/status|annotations|labels/.test(expression.text)) return [];
  const found = new Map<string, LateGuard>();
  const { root: whole } = expression.parsed;
  const isAsking = (holder: Expression, node: Expr, parent?: Expr) =>
    holder !== expression || (isStep(node) && isPresenceTest(graph, holder, node, parent));
  walkGuarded(whole, macrosIn(graph, expression), (test, guard) => {
    const granted = takenForGranted(test);
    if (!granted || !isStep(ungroup(granted))) return;
    const { root, steps } = chainOf(granted);
    if (steps.some(({ optional }) => optional)) return;
    const doubtful = doubtfulSteps(graph, expression, root, steps);
    if (doubtful.length === 0 || !isGuard(test, granted, whole)) return;
    const step = doubtful.find((each) => {
      const ready = [
        ...awaitedBy(graph, expression.field.resource),
        ...(resourceNamed(graph, expression, root)?.readyWhen ?? []),
      ];
      return !rulesOut(premisesOf(graph, expression, guard, ready), absent(each, isAsking));
    });
    if (step && !found.has(pathOf(step))) found.set(pathOf(step), { step, test });
  });
  return [...found.values()];
}

/** Without one, `.?` promises nothing, and waiting for the steps before it is what the author wants. */
function hasFallback(step: Step, whole: Expr): boolean {
  let found = false;
  walk(whole, (node) => {
    if (isMethod(node, /^(orValue|or|hasValue)$/) && node.target.start <= step.start && step.end <= node.target.end)
      found = true;
  });
  return found;
}

/** What a guard reads outright before it asks its question. */
function takenForGranted(test: Expr): Expr | undefined {
  if (isStep(test)) return test.optional ? test.operand : undefined;
  if (test.kind === "call" && isHas(test)) {
    const asked = test.args[0] && ungroup(test.args[0]);
    return asked && isStep(asked) ? asked.operand : undefined;
  }
  return test.kind === "binary" && test.operator === "in" ? test.right : sized(test);
}

function isGuard(test: Expr, subject: Expr, whole: Expr): boolean {
  if (isStep(test)) return hasFallback(test, whole);
  if (isHas(test)) return true;
  // `in` and `size` are guards only where an item is then taken.
  let isIndexed = false;
  walk(whole, (node) => {
    if (isStep(node) && pathOf(node.operand) === pathOf(subject)) isIndexed = true;
  });
  return isIndexed;
}

/** The steps that may find nothing. Those in an instance's spec are `OptionalReads`' to find. */
function doubtfulSteps(graph: TypedGraph, expression: Expression, root: Expr, steps: readonly Step[]): Step[] {
  const [section, name] = steps.map(keyOf);
  const resource = resourceNamed(graph, expression, root);
  if (resource?.role === "def" || resource?.role === "graph") return [];
  if (section === "metadata") {
    // kro puts labels on every instance.
    const isUnset = resource?.external
      ? name === "annotations" || name === "labels"
      : pathOf(root) === "$schema()" && name === "annotations";
    return isUnset ? steps.slice(1, 2) : [];
  }
  // A resource that was waited for has whatever status its `readyWhen` stands for.
  if (section !== "status" || !resource || (expression.field.resource && resource.readyWhen.length > 0)) return [];
  const { types } = graph.checked(expression);
  // Every controller writes `status` itself, and the API server writes an empty `loadBalancer`.
  return steps.slice(name === "loadBalancer" ? 2 : 1).filter((step) => {
    const [owner, key] = [types.get(step.operand), keyOf(step)];
    if (!(owner instanceof SchemaStruct) || typeof key !== "string") return false;
    const schema = owner.property(key);
    return schema && schema.default === undefined && !owner.schema.required?.includes(key);
  });
}
