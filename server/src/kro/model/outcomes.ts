import { type BinaryOperator, children, type Expr, ungroup } from "../../cel/ast";
import { canonical } from "./guards";
import { allows, type PossibleValues, type Scalar, scalarOf, type Values } from "./possible-values";

/** A test of one operand against constants. Any other plain test is its own operand, compared with `true`. */
export interface Comparison {
  readonly operand: Expr;
  readonly values: Values;
  readonly constants: readonly Scalar[];
  holds(value: Scalar): boolean;
}

export type Test = boolean | Comparison | { readonly not: Test } | { readonly all: readonly Test[] };

export const COMPARE: Partial<Record<BinaryOperator, (a: Scalar, b: Scalar) => boolean>> = {
  "==": (a, b) => a === b,
  "!=": (a, b) => a !== b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

export const isTest = (node: Expr): boolean =>
  (node.kind === "unary" && node.operator === "!") ||
  (node.kind === "binary" && (node.operator in COMPARE || ["&&", "||", "in"].includes(node.operator)));

export function testOf(expr: Expr, possible: PossibleValues): Test {
  const node = ungroup(expr);
  const plain: Test = { operand: node, values: { members: [true, false] }, constants: [], holds: (value) => !!value };
  if (node.kind === "literal" && node.type === "bool") return node.value;
  if (node.kind === "unary" && node.operator === "!") return { not: testOf(node.operand, possible) };
  if (node.kind !== "binary") return plain;
  const { operator, left, right } = node;
  const sides = () => [left, right].map((side) => testOf(side, possible));
  if (operator === "&&") return { all: sides() };
  if (operator === "||") return { not: { all: sides().map((not) => ({ not })) } };
  if (operator === "in") {
    const constants = right.kind === "list" ? children(right).map(scalarOf) : [undefined];
    if (!constants.every((each) => each !== undefined)) return plain;
    return { operand: left, values: possible.of(left), constants, holds: (value) => constants.includes(value) };
  }
  const compare = COMPARE[operator];
  const [first, second] = [scalarOf(left), scalarOf(right)];
  const constant = second ?? first;
  if (!compare) return plain;
  if (constant === undefined) return canonical(left) === canonical(right) ? compare(0, 0) : plain;
  if (typeof constant !== "number" && operator !== "==" && operator !== "!=") return plain;
  const operand = second === undefined ? right : left;
  return {
    operand,
    values: typeof constant === "boolean" ? { members: [true, false] } : possible.of(operand),
    constants: [constant],
    holds: (value) => (operand === left ? compare(value, constant) : compare(constant, value)),
  };
}

export function comparisonsIn(test: Test): Comparison[] {
  if (typeof test === "boolean") return [];
  if ("not" in test) return comparisonsIn(test.not);
  return "all" in test ? test.all.flatMap(comparisonsIn) : [test];
}

/** Nothing where the outcome hangs on another operand than the one named `key`. */
function evaluate(test: Test, key: string, value: Scalar): boolean | undefined {
  if (typeof test === "boolean") return test;
  if ("operand" in test) return canonical(test.operand) === key ? test.holds(value) : undefined;
  if ("not" in test) {
    const inner = evaluate(test.not, key, value);
    return inner === undefined ? undefined : !inner;
  }
  const each = test.all.map((part) => evaluate(part, key, value));
  if (each.includes(false)) return false;
  return each.includes(undefined) ? undefined : true;
}

/** A value that equals no constant. */
const ANOTHER = Number.NaN;

/** One value from each class that the constants can tell apart. */
function samples(values: Values, constants: readonly Scalar[]): readonly Scalar[] {
  const { members, open, minimum, maximum } = values;
  if (members?.length && !open) return members;
  const numbers = constants.filter((each) => typeof each === "number");
  if (numbers.length === 0) return [...constants.filter((each) => allows(values, each)), ANOTHER];
  const points = [...numbers, minimum ?? -Infinity, maximum ?? Infinity].sort((a, b) => a - b);
  const between = points.slice(1).map((point, index) => (point + (points[index] ?? point)) / 2);
  return [...constants, ...points, ...between].filter((each) => allows(values, each));
}

// The work grows with the square of their number.
const MOST_COMPARISONS = 32;

/** The outcome that a test has for every value of one of its operands, whatever the others are. */
export function constantOutcome(test: Test): { outcome: boolean; operand?: Comparison } | undefined {
  const comparisons = comparisonsIn(test);
  const settled = evaluate(test, "", ANOTHER);
  if (settled !== undefined) return { outcome: settled };
  for (const operand of comparisons.length > MOST_COMPARISONS ? [] : comparisons) {
    const key = canonical(operand.operand);
    const constants = comparisons.flatMap((each) => (canonical(each.operand) === key ? each.constants : []));
    const values = samples(operand.values, constants);
    const outcome = values[0] === undefined ? undefined : evaluate(test, key, values[0]);
    if (outcome !== undefined && values.every((value) => evaluate(test, key, value) === outcome))
      return { outcome, operand };
  }
  return undefined;
}
