import { spend, spendOnText } from "./failure";
import {
  Boxed,
  type CelMap,
  isBool,
  isBytes,
  isDouble,
  isDuration,
  isInt,
  isList,
  isMap,
  isOptional,
  isString,
  isTimestamp,
  isUint,
  type List,
  uniqueLists,
  type Value,
} from "./values";

/** Values of different types are unequal, except numbers. */
export function equals(left: Value, right: Value): boolean {
  spend(1);
  if (isList(left)) return isList(right) && listsEqual(left, right);
  if (isMap(left)) return isMap(right) && mapsEqual(left, right);
  if (isOptional(left)) return isOptional(right) && bothAbsentOrEqual(left.value, right.value);
  if (!canCompare(left, right)) return false;
  if (left instanceof Boxed && right instanceof Boxed)
    return left.typeName === right.typeName && left.identity === right.identity;
  if (isString(left)) spendOnText(left.length);
  return left === right || (!isString(left) && compare(left, right) === 0);
}

export function canCompare(left: Value, right: Value): boolean {
  return !(left instanceof Boxed) || right === null || left.comparesWith?.(right) !== false;
}

export function bothAbsentOrEqual(left: Value | undefined, right: Value | undefined): boolean {
  return left === undefined || right === undefined ? left === right : equals(left, right);
}

export const includes = (list: List, wanted: Value): boolean => list.some((element) => equals(element, wanted));

function listsEqual(left: List, right: List): boolean {
  if (left.length !== right.length) return false;
  if (uniqueLists.has(left)) return right.every((element) => includes(left, element));
  return left.every((element, at) => bothAbsentOrEqual(element, right[at]));
}

function mapsEqual(left: CelMap, right: CelMap): boolean {
  return (
    left.size === right.size && [...left.entries()].every(([key, value]) => bothAbsentOrEqual(value, right.get(key)))
  );
}

/** -1, 0 or 1, or nothing for values that have no order between them. */
export function compare(left: Value, right: Value): number | undefined {
  const [a, b] = [numeric(left), numeric(right)];
  if (a !== undefined && b !== undefined) {
    if (!isDouble(a) && !isDouble(b)) return order(a, b);
    return Number.isNaN(a) || Number.isNaN(b) ? undefined : order(Number(a), Number(b));
  }
  if (isString(left) && isString(right)) return compareText(left, right);
  if (isBytes(left) && isBytes(right)) {
    spendOnText(left.length);
    return Buffer.compare(left, right);
  }
  if (isBool(left) && isBool(right)) return Number(left) - Number(right);
  if ((isDuration(left) && isDuration(right)) || (isTimestamp(left) && isTimestamp(right)))
    return order(left.nanos, right.nanos);
  return undefined;
}

export const isOrdered = (value: Value): boolean => isDouble(value) || compare(value, value) === 0;

export function numeric(value: Value): bigint | number | undefined {
  if (isUint(value)) return value.value;
  return isInt(value) || isDouble(value) ? value : undefined;
}

export const order = <T>(left: T, right: T): number => (left < right ? -1 : left > right ? 1 : 0);

/** By code point. JavaScript's own order puts an emoji before U+FFFD. */
export function compareText(left: string, right: string): number {
  let at = 0;
  while (at < left.length && left[at] === right[at]) at++;
  spendOnText(at);
  return order(left.codePointAt(at) ?? -1, right.codePointAt(at) ?? -1);
}
