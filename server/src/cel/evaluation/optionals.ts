import { FIRST_TIMESTAMP } from "../time";
import { numeric } from "./compare";
import { fail } from "./failure";
import { type Implementations, when } from "./implementation";
import {
  isAny,
  isBytes,
  isDuration,
  isList,
  isMap,
  isOptional,
  isString,
  isTimestamp,
  Optional,
  type Value,
} from "./values";

function isZero(value: Value): boolean {
  if (isString(value) || isBytes(value) || isList(value)) return value.length === 0;
  if (isMap(value)) return value.size === 0;
  if (isDuration(value)) return value.nanos === 0n;
  if (isTimestamp(value)) return value.nanos === FIRST_TIMESTAMP;
  return value === null || value === false || Number(numeric(value)) === 0;
}

const unwrap = when([isList], (list) =>
  list.every(isOptional) ? list.map(({ value }) => value).filter((value) => value !== undefined) : undefined,
);

export const optionals: Implementations = {
  "optional.of": [when([isAny], (value) => new Optional(value))],
  "optional.ofNonZeroValue": [when([isAny], (value) => new Optional(isZero(value) ? undefined : value))],
  "optional.none": [() => new Optional(undefined)],
  "optional.unwrap": [unwrap],
  unwrapOpt: [unwrap],
  hasValue: [when([isOptional], ({ value }) => value !== undefined)],
  value: [when([isOptional], ({ value }) => (value === undefined ? fail("The optional is empty.") : value))],
  first: [when([isList], (list) => new Optional(list[0]))],
  last: [when([isList], (list) => new Optional(list.at(-1)))],
};
