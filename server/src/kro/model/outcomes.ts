import { type BinaryOperator, children, type Expr, ungroup } from "../../cel/ast";
import { canonical } from "./guards";
import { allows, type PossibleValues, type Scalar, scalarOf, type Values } from "./possible-values";

/** A test of one operand against constants. Any other plain test is its own operand, compared with `true`. */
export interface Comparison {
  readonly operand: Expr;
  /** Equal for two spellings of one operand. */
  readonly key: string;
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

const BOOLEANS: Values = { members: [true, false] };

const comparison = (
  operand: Expr,
  values: Values,
  constants: readonly Scalar[],
  holds: Comparison["holds"],
): Comparison => ({ operand, key: canonical(operand), values, constants, holds });

const plain = (node: Expr): Comparison => comparison(node, BOOLEANS, [], Boolean);

export function testOf(expr: Expr, possible: PossibleValues): Test {
  const node = ungroup(expr);
  if (node.kind === "literal" && node.type === "bool") return node.value;
  if (node.kind === "unary" && node.operator === "!") return { not: testOf(node.operand, possible) };
  if (node.kind !== "binary") return plain(node);
  const { operator, left, right } = node;
  const sides = () => [left, right].map((side) => testOf(side, possible));
  if (operator === "&&") return { all: sides() };
  if (operator === "||") return { not: { all: sides().map((not) => ({ not })) } };
  if (operator === "in") {
    const constants = right.kind === "list" ? children(right).map(scalarOf) : [undefined];
    if (!constants.every((each) => each !== undefined)) return plain(node);
    return comparison(left, possible.of(left), constants, (value) => constants.includes(value));
  }
  const compare = COMPARE[operator];
  const [first, second] = [scalarOf(left), scalarOf(right)];
  const constant = second ?? first;
  if (!compare) return plain(node);
  if (constant === undefined) return canonical(left) === canonical(right) ? compare(0, 0) : plain(node);
  if (typeof constant !== "number" && operator !== "==" && operator !== "!=") return plain(node);
  const operand = second === undefined ? right : left;
  const values = typeof constant === "boolean" ? BOOLEANS : possible.of(operand);
  return comparison(operand, values, [constant], (value) =>
    operand === left ? compare(value, constant) : compare(constant, value),
  );
}

export function comparisonsIn(test: Test): Comparison[] {
  if (typeof test === "boolean") return [];
  if ("not" in test) return comparisonsIn(test.not);
  return "all" in test ? test.all.flatMap(comparisonsIn) : [test];
}

/** Nothing where the outcome hangs on another operand than the one named `key`. */
function evaluate(test: Test, key: string, value: Scalar): boolean | undefined {
  if (typeof test === "boolean") return test;
  if ("operand" in test) return test.key === key ? test.holds(value) : undefined;
  if ("not" in test) {
    const inner = evaluate(test.not, key, value);
    return inner === undefined ? undefined : !inner;
  }
  let outcome: boolean | undefined = true;
  for (const part of test.all) {
    const each = evaluate(part, key, value);
    if (each === false) return false;
    outcome &&= each;
  }
  return outcome;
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
    const { key } = operand;
    const constants = comparisons.flatMap((each) => (each.key === key ? each.constants : []));
    const values = samples(operand.values, constants);
    const outcome = values[0] === undefined ? undefined : evaluate(test, key, values[0]);
    if (outcome !== undefined && values.every((value) => evaluate(test, key, value) === outcome))
      return { outcome, operand };
  }
  return undefined;
}
