import { compareText, numeric } from "../../cel/evaluation/compare";
import { attempt, fail, type Outcome, spend, spendOnText } from "../../cel/evaluation/failure";
import { JsonMap } from "../../cel/evaluation/from-json";
import { epochSeconds, fractionText, secondsText, timestampText } from "../../cel/evaluation/times";
import {
  Boxed,
  EntryMap,
  isBool,
  isBytes,
  isDuration,
  isList,
  isMap,
  isOptional,
  isString,
  isTimestamp,
  Timestamp,
  typeName,
  type Value,
} from "../../cel/evaluation/values";
import { FIRST_TIMESTAMP, HOUR, MILLISECOND, MINUTE, SECOND } from "../../cel/time";
import { DYN } from "../../cel/types";

/** What `omit()` leaves in a result, at any depth. Whoever renders drops the field or element that holds it. */
export const OMIT = Symbol("omit");

export class Omitted extends Boxed {
  readonly typeName = "kro.omit";
  readonly identity = "";

  override comparesWith(): boolean {
    return false;
  }
}

/** JSON with two additions: an integer beyond 2^53 is a `bigint`, and there is `OMIT`. */
export type Result = null | boolean | number | bigint | string | typeof OMIT | Result[] | { [key: string]: Result };

/** A value as kro writes it into an object. An empty optional is null, and bytes are base64. */
export function toJson(value: Value): Outcome<Result> {
  return attempt(() => convert(value));
}

function convert(value: Value): Result {
  spend(1);
  if (value === null || isBool(value)) return value;
  if (isString(value) || isBytes(value)) {
    spendOnText(value.length);
    return isString(value) ? value : Buffer.from(value).toString("base64");
  }
  const number = numeric(value);
  if (typeof number === "bigint") return Number.isSafeInteger(Number(number)) ? Number(number) : number;
  if (number !== undefined) return Number.isFinite(number) ? number : fail(`JSON cannot hold ${number}.`);
  if (isList(value)) return value.map(convert);
  if (isMap(value)) {
    const entries = (value instanceof JsonMap ? new JsonMap(value.source, DYN) : value).entries();
    return Object.fromEntries(Array.from(entries, ([key, item]) => [keyText(key), convert(item)]));
  }
  if (isOptional(value)) return convert(value.value ?? null);
  if (isDuration(value)) return durationText(value.nanos);
  if (isTimestamp(value)) {
    return value.nanos === FIRST_TIMESTAMP ? null : timestampText(new Timestamp(epochSeconds(value) * SECOND), 0);
  }
  return value instanceof Omitted ? OMIT : fail(`kro cannot write a value of type ${typeName(value)} into an object.`);
}

function keyText(key: Value): string {
  const text = convert(key);
  return typeof text === "string" && !isBytes(key)
    ? text
    : fail(`The keys of an object must be strings, not of type ${typeName(key)}.`);
}

/** As Go writes it: `1h0m0s`, `1.5ms`. */
function durationText(nanos: bigint): string {
  if (nanos < 0n) return `-${durationText(-nanos)}`;
  const decimal = (amount: bigint, unit: bigint) => `${amount / unit}${fractionText(amount, unit)}`;
  if (nanos === 0n) return "0s";
  if (nanos < 1000n) return `${nanos}ns`;
  if (nanos < MILLISECOND) return `${decimal(nanos, 1000n)}µs`;
  if (nanos < SECOND) return `${decimal(nanos, MILLISECOND)}ms`;
  const hours = nanos < HOUR ? "" : `${nanos / HOUR}h`;
  const minutes = nanos < MINUTE ? "" : `${(nanos % HOUR) / MINUTE}m`;
  return `${hours}${minutes}${decimal(nanos % MINUTE, SECOND)}s`;
}

/** As Go writes JSON: keys are sorted, and what is special in HTML is escaped. */
export function marshal(value: Value): string {
  const unicodeEscape = (char: string) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return jsonText(convert(value)).replace(/[<>&\u2028\u2029]/g, unicodeEscape);
}

/** Protobuf's JSON differs from kro's in times, and in quoting an integer that a double cannot hold. */
export function asProtobufWrites(value: Value): Value {
  spend(1);
  if (isList(value)) return value.map(asProtobufWrites);
  if (isMap(value)) return new EntryMap(Array.from(value.entries(), ([key, item]) => [key, asProtobufWrites(item)]));
  if (isDuration(value)) return secondsText(value);
  if (isTimestamp(value)) return timestampText(value, value.offset);
  const number = numeric(value);
  return typeof number === "bigint" && !Number.isSafeInteger(Number(number)) ? String(number) : value;
}

function jsonText(result: Result): string {
  if (result === OMIT) return "{}";
  if (typeof result === "bigint") return String(result);
  if (result === null || typeof result !== "object") return Object.is(result, -0) ? "-0" : JSON.stringify(result);
  if (Array.isArray(result)) return `[${result.map(jsonText).join(",")}]`;
  const entries = Object.entries(result).sort(([a], [b]) => compareText(a, b));
  return `{${entries.map(([key, item]) => `${JSON.stringify(key)}:${jsonText(item)}`).join(",")}}`;
}
