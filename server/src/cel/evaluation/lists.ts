import type { Type } from "../types";
import { compare, equals, includes, isOrdered, numeric } from "./compare";
import { fail, spend } from "./failure";
import { dispatch, type Implementation, type Implementations, when } from "./implementation";
import { ADDITION } from "./operators";
import { Duration, isAny, isDuration, isInt, isList, isMap, type List, typeName, Uint, type Value } from "./values";

/** The first of each pair, in the order of the second. */
export function sortedBy(pairs: readonly (readonly [Value, Value])[]): List {
  const keys = pairs.map(([, key]) => key);
  if (!keys.every(isOrdered)) fail("Only numbers, strings, bytes, bools and times can be sorted.");
  if (new Set(keys.map(typeName)).size > 1) fail("Values of different types cannot be sorted together.");
  return pairs.toSorted(([, a], [, b]) => compare(a, b) ?? 0).map(([element]) => element);
}

function slice(list: List, start: bigint, end: bigint): List {
  if (start < 0n || start > end || end > list.length)
    fail(`A list of ${list.length} has no slice from ${start} to ${end}.`);
  return list.slice(Number(start), Number(end));
}

function flatten(list: List, depth = 1n): List {
  if (depth < 0n) fail("The depth of `flatten` cannot be negative.");
  spend(list.length);
  return depth === 0n ? list : list.flatMap((element) => (isList(element) ? flatten(element, depth - 1n) : [element]));
}

function distinct(list: List): List {
  const kept: Value[] = [];
  for (const element of list) if (!includes(kept, element)) kept.push(element);
  return kept;
}

function range(count: bigint): List {
  const length = Math.max(0, Number(count));
  spend(length);
  return Array.from({ length }, (_, at) => BigInt(at));
}

/** Elements of another type than the best so far are passed over, as in Kubernetes. */
function extreme(name: string, worse: number): Implementation {
  return when([isList], (list) => {
    if (list.length === 0) fail(`An empty list has no \`${name}\`.`);
    return list.every(isOrdered)
      ? list.reduce((best, next) => (compare(best, next) === worse ? next : best))
      : undefined;
  });
}

const ZEROS: Partial<Record<Type["kind"], Value>> = { uint: new Uint(0n), double: 0, duration: new Duration(0n) };

const sum: Implementation = ([list = null], result) => {
  if (!isList(list) || !list.every((element) => numeric(element) !== undefined || isDuration(element)))
    return undefined;
  if (list.length === 0) return ZEROS[result.kind] ?? 0n;
  return list.reduce((total, next) => dispatch("+", ADDITION, [total, next], result));
};

const containsAll = (list: List, other: List) => other.every((element) => includes(list, element));

export const lists: Implementations = {
  size: [when([isList], (list) => BigInt(list.length)), when([isMap], (map) => BigInt(map.size))],
  slice: [when([isList, isInt, isInt], slice)],
  flatten: [when([isList], flatten), when([isList, isInt], flatten)],
  distinct: [when([isList], distinct)],
  reverse: [when([isList], (list) => list.toReversed())],
  sort: [when([isList], (list) => sortedBy(list.map((element) => [element, element])))],
  "lists.range": [when([isInt], range)],
  isSorted: [
    when([isList], (list) =>
      list.every(isOrdered) ? list.every((next, at) => compare(list[at - 1] ?? next, next) !== 1) : undefined,
    ),
  ],
  sum: [sum],
  min: [extreme("min", 1)],
  max: [extreme("max", -1)],
  indexOf: [when([isList, isAny], (list, wanted) => BigInt(list.findIndex((element) => equals(element, wanted))))],
  lastIndexOf: [
    when([isList, isAny], (list, wanted) => BigInt(list.findLastIndex((element) => equals(element, wanted)))),
  ],
  "sets.contains": [when([isList, isList], containsAll)],
  "sets.equivalent": [when([isList, isList], (list, other) => containsAll(list, other) && containsAll(other, list))],
  "sets.intersects": [when([isList, isList], (list, other) => other.some((element) => includes(list, element)))],
};
