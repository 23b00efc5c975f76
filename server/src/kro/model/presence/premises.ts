import { type Expr, ungroup, walk } from "../../../cel/ast";
import type { Expression, Field, GraphNode } from "../../read/node";
import { canGive, clausesOf, contradiction, type Guard, guardsFrom } from "../guards";
import { inclusionOf } from "../inclusion";
import { COMPARE } from "../outcomes";
import { withDependencies } from "../topology";
import type { TypedGraph } from "../typed-graph";
import { intConstant, isHas, isMethod, isStep, pathOf, sized } from "./paths";

/** A test that has had its outcome by the time that a read is reached. */
export type Premise = Pick<Guard, "test" | "outcome"> & { readonly expression: Expression };

/** What kro has worked out before it reaches a field. */
function fieldsBefore(graph: TypedGraph, field: Field): Field[] {
  const { resource, position } = field;
  if (!resource) return [];
  const notYet = position === "includeWhen" ? resource.includeWhen.slice(resource.includeWhen.indexOf(field)) : [];
  const dimensions = position === "template" ? resource.iterators.flatMap((each) => each.field ?? []) : [];
  return [...inclusionOf(graph).conditions(resource), ...dimensions].filter((each) => !notYet.includes(each));
}

/** The `readyWhen` entries that a resource has waited for. */
export const awaitedBy = (graph: TypedGraph, resource: GraphNode | undefined): Field[] =>
  resource?.grammar.awaitsReadiness
    ? [...withDependencies(graph, [resource])].flatMap((each) => (each === resource ? [] : each.readyWhen))
    : [];

/** Those of the expression around a read, of its resource, and of `more`. Nothing if a mistake hides one. */
export function premisesOf(
  graph: TypedGraph,
  expression: Expression,
  guard: Guard | undefined,
  more: readonly Field[] = [],
): Premise[] | undefined {
  const premises: Premise[] = Array.from(guardsFrom(guard), ({ test, outcome }) => ({ expression, test, outcome }));
  for (const { whole, position } of [...fieldsBefore(graph, expression.field), ...more]) {
    if (!whole || !graph.isSound(whole)) return undefined;
    premises.push({ expression: whole, test: whole.parsed.root, outcome: position === "forEach" ? undefined : true });
  }
  return premises;
}

/** A way in which a value may be lacking. */
export interface Lack {
  /** Whether a part of an expression asks about the value. */
  isAskedIn(expression: Expression, part: Expr): boolean;
  /** Whether a plain test that asks about it can have this outcome while it is lacking. */
  allows(plain: Expr, outcome: boolean): boolean;
}

/** Whether the premises cannot all hold while the value is lacking. */
export function rulesOut(premises: readonly Premise[] | undefined, lack: Lack): boolean {
  if (!premises) return true;
  return premises.some(({ expression, test, outcome }) => {
    if (!lack.isAskedIn(expression, test)) return false;
    const allows = (plain: Expr, wanted: boolean) => !lack.isAskedIn(expression, plain) || lack.allows(plain, wanted);
    if (outcome === undefined || !canGive(test, outcome, allows)) return true;
    const known = premises.flatMap((each) => (each.outcome === undefined ? [] : clausesOf(each.test, each.outcome)));
    const isPossible = (plain: Expr, wanted: boolean) =>
      allows(plain, wanted) && !contradiction([...known, ...clausesOf(plain, wanted)]);
    return !canGive(test, outcome, isPossible);
  });
}

/** Which way a test such as `a.?b.orValue("") != ""` points is not worked out, so it guards both branches. */
export const failsPresenceTest = (plain: Expr, outcome: boolean): boolean =>
  !outcome && (isHas(plain) || isMethod(plain, /^hasValue$/));

/** A list or map that is there, but with only `size` items. `sources` are it and what it is made from. */
export function tooShort(sources: readonly Expr[], size: number, reader: Expression): Lack {
  const paths = new Set(sources.map(pathOf));
  const numberOf = (side: Expr) => {
    const measured = sized(ungroup(side));
    return measured && sources[0] && pathOf(measured) === pathOf(sources[0]) ? size : intConstant(side);
  };
  return {
    isAskedIn(expression, part) {
      let asked = false;
      const tested = new Set<Expr>();
      walk(part, (node, parent) => {
        if (isHas(parent)) tested.add(node);
        // Another bare read in the same expression fails just as this one does.
        const isBare = parent && isStep(parent) && parent.operand === node && !parent.optional && !tested.has(parent);
        if (paths.has(pathOf(node)) && !(isBare && expression === reader)) asked = true;
      });
      return asked;
    },
    allows(plain, outcome) {
      // `has(list)` holds for an empty list too.
      if (plain.kind === "call" && isHas(plain) && plain.args.some((each) => paths.has(pathOf(each)))) return true;
      if (plain.kind !== "binary") return failsPresenceTest(plain, outcome);
      if (plain.operator === "in") return !outcome;
      const [left, right] = [numberOf(plain.left), numberOf(plain.right)];
      return left !== undefined && right !== undefined && COMPARE[plain.operator]?.(left, right) === outcome;
    },
  };
}

/** A field that is not there. `isAsking` tells the mentions of it that do not simply fail. */
export function absent(read: Expr, isAsking: (expression: Expression, node: Expr, parent?: Expr) => boolean): Lack {
  const path = pathOf(read);
  return {
    isAskedIn(expression, part) {
      let asked = false;
      walk(part, (node, parent) => {
        const isKeyTest = node.kind === "binary" && node.operator === "in" && path.startsWith(`${pathOf(node.right)}/`);
        if (isKeyTest || (pathOf(node) === path && isAsking(expression, node, parent))) asked = true;
      });
      return asked;
    },
    allows: failsPresenceTest,
  };
}
