import type { Type } from "../types";
import { fail, spend, spendOnText } from "./failure";
import { isBytes, isList, isString, typeName, type Value } from "./values";

/** Gives nothing for operands that it does not take. A method's receiver comes first; `result` is the checked type. */
export type Implementation = (operands: readonly Value[], result: Type) => Value | undefined;

/** By function name or operator symbol. */
export type Implementations = Readonly<Record<string, readonly Implementation[]>>;

type Guard<T extends Value = Value> = (value: Value) => value is T;
type Guarded<Guards extends readonly Guard[]> = {
  -readonly [At in keyof Guards]: Guards[At] extends Guard<infer T> ? T : never;
};

/** An implementation for operands that pass the guards, one each. */
export function when<const Guards extends readonly Guard[]>(
  guards: Guards,
  run: (...operands: Guarded<Guards>) => Value | undefined,
): Implementation {
  const fit = (operands: readonly Value[]): operands is Guarded<Guards> =>
    operands.length === guards.length && operands.every((operand, at) => guards[at]?.(operand));
  return (operands) => (fit(operands) ? run(...operands) : undefined);
}

/** These take the same time whatever the length of a list. */
const CONSTANT_TIME = new Set(["size", "first", "last", "dyn", "type"]);

export function dispatch(
  name: string,
  candidates: readonly Implementation[],
  operands: readonly Value[],
  result: Type,
): Value {
  for (const operand of operands) {
    if (isString(operand) || isBytes(operand)) spendOnText(operand.length);
    else if (isList(operand) && !CONSTANT_TIME.has(name)) spend(operand.length);
  }
  for (const candidate of candidates) {
    const value = candidate(operands, result);
    if (value !== undefined) return value;
  }
  return fail(`\`${name}\` cannot be applied to (${operands.map(typeName).join(", ")}).`);
}

/** The three methods by which Kubernetes' own types are ordered. */
export function comparisons<T extends Value>(
  is: (value: Value) => value is T,
  compare: (left: T, right: T) => number,
): Implementations {
  const method = (result: (order: number) => Value): Implementation[] => [
    ([left = null, right = null]) => (is(left) && is(right) ? result(compare(left, right)) : undefined),
  ];
  return {
    compareTo: method(BigInt),
    isLessThan: method((order) => order < 0),
    isGreaterThan: method((order) => order > 0),
  };
}
