import { type Call, children, type Expr, ungroup } from "../../cel/ast";
import { memo } from "../../text/memo";

/** What decides whether a part of an expression runs, the innermost first. */
export interface Guard {
  readonly test: Expr;
  /** What the test must give. Absent where it is no plain test, such as the list that a macro ranges over. */
  readonly outcome: boolean | undefined;
  readonly outer: Guard | undefined;
}

export function* guardsFrom(guard: Guard | undefined): Generator<Guard> {
  for (let current = guard; current; current = current.outer) yield current;
}

const isLogical = (node: Expr): node is Expr & { kind: "binary" } =>
  node.kind === "binary" && (node.operator === "&&" || node.operator === "||");

export const isFallbackCall = (node: Expr): node is Call & { target: Expr } =>
  node.kind === "call" && node.target !== undefined && (node.name.text === "orValue" || node.name.text === "or");

/** Visits every node with its guards. `binds` tells a macro that declares variables. */
export function walkGuarded(
  root: Expr,
  binds: (call: Call) => boolean,
  visit: (node: Expr, guard: Guard | undefined, parent: Expr | undefined) => void,
): void {
  const descend = (node: Expr, outer: Guard | undefined, parent?: Expr): void => {
    visit(node, outer, parent);
    if (node.kind === "select") descend(node.operand, outer, node);
    else if (node.kind !== "ident" && node.kind !== "literal")
      for (const child of children(node)) descend(child, guardOf(child, node, outer), node);
  };
  const guardOf = (child: Expr, node: Expr, outer: Guard | undefined): Guard | undefined => {
    if (node.kind === "conditional" && child !== node.test) {
      return { test: node.test, outcome: child === node.whenTrue, outer };
    }
    // CEL forgives an error on one side when the other side decides, so each guards the other.
    if (isLogical(node)) {
      return { test: child === node.left ? node.right : node.left, outcome: node.operator === "&&", outer };
    }
    if (node.kind !== "call" || child === node.target || !binds(node)) return outer;
    const others = children(node).filter((other) => other !== child);
    return others.reduce<Guard | undefined>((guard, test) => ({ test, outcome: undefined, outer: guard }), outer);
  };
  descend(root, undefined);
}

/** Whether a test can have an outcome, given which outcomes each plain test in it can have. */
export function canGive(test: Expr, outcome: boolean, plainCan: (plain: Expr, outcome: boolean) => boolean): boolean {
  const node = ungroup(test);
  if (node.kind === "unary" && node.operator === "!") return canGive(node.operand, !outcome, plainCan);
  if (!isLogical(node)) return plainCan(node, outcome);
  const can = (side: Expr) => canGive(side, outcome, plainCan);
  return outcome === (node.operator === "&&") ? can(node.left) && can(node.right) : can(node.left) || can(node.right);
}

/** One of the tests that a condition joins with `&&`. */
export interface Clause {
  /** Equal for two spellings of one test. */
  readonly test: string;
  readonly outcome: boolean;
  /** For a comparison with a constant, the side that is not constant. */
  readonly compares?: string;
}

export function clausesOf(condition: Expr, outcome = true): Clause[] {
  const node = ungroup(condition);
  if (node.kind === "unary" && node.operator === "!") return clausesOf(node.operand, !outcome);
  if (isLogical(node) && outcome === (node.operator === "&&")) {
    return [...clausesOf(node.left, outcome), ...clausesOf(node.right, outcome)];
  }
  if (node.kind === "literal" && node.value === outcome) return [];
  if (node.kind !== "binary" || (node.operator !== "==" && node.operator !== "!=")) {
    return [{ test: canonical(node), outcome }];
  }
  const equal = outcome === (node.operator === "==");
  const [left, right] = [ungroup(node.left), ungroup(node.right)];
  const [subject, other] = left.kind === "literal" ? [right, left] : [left, right];
  if (other.kind === "literal" && other.type === "bool") return clausesOf(subject, equal === other.value);
  const compares = other.kind === "literal" ? canonical(subject) : undefined;
  return [{ test: [canonical(left), canonical(right)].sort().join("=="), outcome: equal, compares }];
}

/** Two clauses that cannot both hold, if there are any. */
export function contradiction<Each extends Clause>(clauses: readonly Each[]): [Each, Each] | undefined {
  const byTest = new Map<string, Each>();
  const byCompared = new Map<string | undefined, Each>();
  for (const clause of clauses) {
    const same = byTest.get(clause.test);
    if (same && same.outcome !== clause.outcome) return [same, clause];
    byTest.set(clause.test, clause);
    if (!clause.outcome || clause.compares === undefined) continue;
    const rival = byCompared.get(clause.compares);
    if (rival && rival.test !== clause.test) return [rival, clause];
    byCompared.set(clause.compares, clause);
  }
  return undefined;
}

/** The same for two expressions that differ only in spacing, quotes and parentheses. */
export const canonical: (expression: Expr) => string = memo((expression: Expr) => {
  const node = ungroup(expression);
  return `${labelOf(node)}(${children(node).map(canonical).join()})`;
});

function labelOf(node: Expr): string {
  const marks = (items: readonly { optional: boolean }[]) =>
    items.map(({ optional }) => (optional ? "?" : "_")).join("");
  switch (node.kind) {
    case "literal":
      return `${node.type}${JSON.stringify(String(node.value))}`;
    case "ident":
      return `$${node.name}`;
    case "select":
      return `.${marks([node])}${node.field.text}`;
    case "index":
      return `[${marks([node])}`;
    case "call":
      return `${node.target ? ":" : "@"}${node.name.text}`;
    case "unary":
    case "binary":
      return node.operator;
    case "list":
      return `list${marks(node.elements)}`;
    case "map":
      return `map${marks(node.entries)}`;
    default:
      return node.kind;
  }
}
