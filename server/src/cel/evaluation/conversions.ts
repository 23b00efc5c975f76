import { isUtf8 } from "node:buffer";
import { parseDuration, parseTimestamp, SECOND } from "../time";
import { generalText } from "./doubles";
import { fail } from "./failure";
import { type Implementation, type Implementations, when } from "./implementation";
import { int, timestamp, uint } from "./operators";
import { epochSeconds, secondsText, timestampText } from "./times";
import {
  Duration,
  isAny,
  isBool,
  isBytes,
  isDouble,
  isDuration,
  isInt,
  isString,
  isTimestamp,
  isUint,
  Timestamp,
  TypeValue,
  typeName,
  type Value,
} from "./values";

const same = (value: Value) => value;

/** The message leaves the text out, since it may come from a Secret. */
export function fromText(what: string, read: (text: string) => Value | undefined): Implementation {
  return when([isString], (text) => read(text) ?? fail(`The string is not ${what}.`));
}

function readBool(text: string): boolean | undefined {
  if (["1", "t", "T", "true", "True", "TRUE"].includes(text)) return true;
  return ["0", "f", "F", "false", "False", "FALSE"].includes(text) ? false : undefined;
}

function readDouble(text: string): number | undefined {
  if (/^nan$/i.test(text)) return Number.NaN;
  if (/^[-+]?inf(inity)?$/i.test(text)) return text.startsWith("-") ? -Infinity : Infinity;
  return /^[-+]?(\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?$/i.test(text) && Number.isFinite(Number(text))
    ? Number(text)
    : undefined;
}

export function readDuration(text: string): Duration | undefined {
  const nanos = parseDuration(text);
  return nanos === undefined ? undefined : new Duration(nanos);
}

export function readTimestamp(text: string): Timestamp | undefined {
  const time = parseTimestamp(text);
  return time && new Timestamp(time.nanos, time.offset);
}

const truncated = (value: number, inRange: boolean) =>
  inRange ? BigInt(Math.trunc(value)) : fail("The double is out of range.");

function doubleText(value: number): string {
  if (Number.isFinite(value)) return generalText(value);
  return Number.isNaN(value) ? "NaN" : `${value < 0 ? "-" : "+"}Inf`;
}

export const conversions: Implementations = {
  dyn: [when([isAny], same)],
  type: [when([isAny], (value) => new TypeValue(typeName(value)))],
  bool: [when([isBool], same), fromText("a bool", readBool)],
  bytes: [when([isBytes], same), when([isString], (text) => Buffer.from(text))],
  double: [
    when([isDouble], same),
    when([isInt], Number),
    when([isUint], ({ value }) => Number(value)),
    fromText("a double", readDouble),
  ],
  // cel-go declares `duration(int)` as well, but cannot run it.
  duration: [when([isDuration], same), fromText("a duration", readDuration)],
  timestamp: [
    when([isTimestamp], same),
    when([isInt], (seconds) => timestamp(seconds * SECOND)),
    fromText("an RFC 3339 timestamp", readTimestamp),
  ],
  int: [
    when([isInt], same),
    when([isUint], ({ value }) => int(value)),
    when([isDouble], (value) => truncated(value, Math.abs(value) < 2 ** 63)),
    when([isDuration], ({ nanos }) => nanos),
    when([isTimestamp], epochSeconds),
    fromText("an int", (text) => (/^[-+]?0*\d{1,19}$/.test(text) ? int(BigInt(text)) : undefined)),
  ],
  uint: [
    when([isUint], same),
    when([isInt], uint),
    when([isDouble], (value) => uint(truncated(value, value >= 0 && value < 2 ** 64))),
    fromText("an unsigned int", (text) => (/^0*\d{1,20}$/.test(text) ? uint(BigInt(text)) : undefined)),
  ],
  string: [
    when([isAny], (value) =>
      isString(value) || isInt(value) || isUint(value) || isBool(value) ? String(value) : undefined,
    ),
    when([isDouble], doubleText),
    when([isBytes], (bytes) => (isUtf8(bytes) ? Buffer.from(bytes).toString() : fail("The bytes are not UTF-8 text."))),
    when([isDuration], secondsText),
    when([isTimestamp], (time) => timestampText(time, time.offset)),
  ],
};
