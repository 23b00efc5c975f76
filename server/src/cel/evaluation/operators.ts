import { inTimestampRange } from "../time";
import { bothAbsentOrEqual, canCompare, compare, equals, includes } from "./compare";
import { fail } from "./failure";
import { type Implementation, type Implementations, when } from "./implementation";
import {
  Duration,
  isAny,
  isBool,
  isBytes,
  isDouble,
  isDuration,
  isInt,
  isList,
  isMap,
  isString,
  isTimestamp,
  isUint,
  type List,
  Timestamp,
  Uint,
  uniqueLists,
  type Value,
} from "./values";

export const int = (value: bigint): bigint =>
  BigInt.asIntN(64, value) === value ? value : fail("The result does not fit in a 64-bit integer.");

export const uint = (value: bigint): Uint =>
  BigInt.asUintN(64, value) === value ? new Uint(value) : fail("The result does not fit in a 64-bit unsigned integer.");

export const timestamp = (nanos: bigint, offset = 0): Timestamp =>
  inTimestampRange(nanos) ? new Timestamp(nanos, offset) : fail("The timestamp is outside the years 1 to 9999.");

const duration = (nanos: bigint) => new Duration(int(nanos));
const divisor = (value: bigint) => (value === 0n ? fail("Division by zero.") : value);

const onIntegers = (operate: (left: bigint, right: bigint) => bigint): Implementation[] => [
  when([isInt, isInt], (left, right) => int(operate(left, right))),
  when([isUint, isUint], (left, right) => uint(operate(left.value, right.value))),
];

const ordering = (holds: (order: number) => boolean): Implementation[] => [
  when([isAny, isAny], (left, right) => {
    const order = compare(left, right);
    return order === undefined ? undefined : holds(order);
  }),
];

/** Adding to a Kubernetes set is a union, and adding to a map list replaces the elements with the same keys. */
function concatenate(left: List, right: List): List {
  const keys = uniqueLists.get(left);
  if (!keys) return [...left, ...right];
  const same = (a: Value, b: Value) =>
    keys.length > 0 && isMap(a) && isMap(b)
      ? keys.every((key) => bothAbsentOrEqual(a.get(key), b.get(key)))
      : equals(a, b);
  const merged = [...left];
  for (const element of right) {
    const at = merged.findIndex((other) => same(other, element));
    merged[at < 0 ? merged.length : at] = element;
  }
  uniqueLists.set(merged, keys);
  return merged;
}

export const ADDITION: readonly Implementation[] = [
  when([isString, isString], (left, right) => left + right),
  ...onIntegers((left, right) => left + right),
  when([isDouble, isDouble], (left, right) => left + right),
  when([isList, isList], concatenate),
  when([isBytes, isBytes], (left, right) => Buffer.concat([left, right])),
  when([isDuration, isDuration], (left, right) => duration(left.nanos + right.nanos)),
  when([isTimestamp, isDuration], (time, span) => timestamp(time.nanos + span.nanos, time.offset)),
  when([isDuration, isTimestamp], (span, time) => timestamp(time.nanos + span.nanos, time.offset)),
];

export const operators: Implementations = {
  "!": [when([isBool], (value) => !value)],
  "==": [when([isAny, isAny], (left, right) => (canCompare(left, right) ? equals(left, right) : undefined))],
  "!=": [when([isAny, isAny], (left, right) => !equals(left, right))],
  "<": ordering((order) => order < 0),
  "<=": ordering((order) => order <= 0),
  ">": ordering((order) => order > 0),
  ">=": ordering((order) => order >= 0),
  in: [
    when([isAny, isList], (value, list) => includes(list, value)),
    when([isAny, isMap], (key, map) => map.get(key) !== undefined),
  ],
  "+": ADDITION,
  "-": [
    when([isInt], (value) => int(-value)),
    when([isDouble], (value) => -value),
    when([isDuration], (value) => duration(-value.nanos)),
    ...onIntegers((left, right) => left - right),
    when([isDouble, isDouble], (left, right) => left - right),
    when([isDuration, isDuration], (left, right) => duration(left.nanos - right.nanos)),
    when([isTimestamp, isDuration], (time, span) => timestamp(time.nanos - span.nanos, time.offset)),
    when([isTimestamp, isTimestamp], (left, right) => duration(left.nanos - right.nanos)),
  ],
  "*": [...onIntegers((left, right) => left * right), when([isDouble, isDouble], (left, right) => left * right)],
  "/": [
    ...onIntegers((left, right) => left / divisor(right)),
    when([isDouble, isDouble], (left, right) => left / right),
  ],
  "%": [
    // By way of the quotient, because the remainder fails wherever that overflows.
    when([isInt, isInt], (left, right) => left - int(left / divisor(right)) * right),
    when([isUint, isUint], (left, right) => new Uint(left.value % divisor(right.value))),
  ],
};
