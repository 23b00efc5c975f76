import type { Library } from "../environment";
import type { Overload } from "../types";
import {
  BOOL,
  BYTES,
  DOUBLE,
  DURATION,
  DYN,
  INT,
  listOf,
  mapOf,
  ORDERED_TYPES,
  STRING,
  TIMESTAMP,
  type Type,
  UINT,
} from "../types";
import { declareFunction, declareLoop, K, on, T, takes, V } from "./declare";

const binary = (left: Type, right: Type, result: Type) => takes({ left, right }, result);
const closed = (type: Type) => binary(type, type, type);
const NUMBERS = [DOUBLE, INT, UINT];

const ordering: Overload[] = [
  binary(BOOL, BOOL, BOOL),
  ...ORDERED_TYPES.filter((type) => type !== BOOL).map((type) => binary(type, type, BOOL)),
  ...NUMBERS.flatMap((left) =>
    NUMBERS.filter((right) => right !== left).map((right) => ({ ...binary(left, right, BOOL), mixedNumbers: true })),
  ),
];

const operators = {
  "?:": [takes({ test: BOOL, whenTrue: T, whenFalse: T }, T)],
  "!": [takes({ value: BOOL }, BOOL)],
  "==": [binary(T, T, BOOL)],
  "!=": [binary(T, T, BOOL)],
  "<": ordering,
  "<=": ordering,
  ">": ordering,
  ">=": ordering,
  "+": [
    ...[BYTES, DOUBLE, DURATION].map(closed),
    binary(DURATION, TIMESTAMP, TIMESTAMP),
    binary(TIMESTAMP, DURATION, TIMESTAMP),
    ...[INT, listOf(T), STRING, UINT].map(closed),
  ],
  "-": [
    takes({ value: DOUBLE }, DOUBLE),
    takes({ value: INT }, INT),
    ...[DOUBLE, DURATION, INT].map(closed),
    binary(TIMESTAMP, DURATION, TIMESTAMP),
    binary(TIMESTAMP, TIMESTAMP, DURATION),
    closed(UINT),
  ],
  "*": NUMBERS.map(closed),
  "/": NUMBERS.map(closed),
  "%": [INT, UINT].map(closed),
  "[]": [binary(listOf(T), INT, T), binary(mapOf(K, V), K, V)],
  in: [binary(T, listOf(T), BOOL), binary(K, mapOf(K, V), BOOL)],
};

const conversion = (result: Type, doc: string, ...from: Type[]) =>
  declareFunction(result.kind, doc, ...[result, ...from].map((value) => takes({ value }, result)));

const inZone = [on(TIMESTAMP, {}, INT), on(TIMESTAMP, { timeZone: STRING }, INT)];
const datePart = (name: string, doc: string) => declareFunction(name, doc, ...inZone);
const timePart = (name: string, doc: string) => declareFunction(name, doc, ...inZone, on(DURATION, {}, INT));

export const standard: Library = {
  operators,
  declarations: [
    {
      kind: "macro",
      name: "has",
      form: "has",
      parameters: ["a.field"],
      variables: 0,
      doc: "Whether the field is set.",
    },
    declareLoop("all", "all", ["x"], ["test"], "Whether the test holds for every element, or every key of a map."),
    declareLoop("exists", "exists", ["x"], ["test"], "Whether the test holds for some element, or some key of a map."),
    declareLoop("exists_one", "existsOne", ["x"], ["test"], "Whether the test holds for exactly one element or key."),
    declareLoop("filter", "filter", ["x"], ["test"], "A list of the elements, or a map's keys, that pass the test."),
    declareLoop("map", "map", ["x"], ["result"], "A list with one result for each element, or each key of a map."),
    declareLoop("map", "map", ["x"], ["test", "result"], "A list with a result for each element or key that passes."),
    declareFunction(
      "size",
      "The number of characters, bytes, elements or entries.",
      ...[BYTES, listOf(T), mapOf(K, V), STRING].flatMap((value) => [takes({ value }, INT), on(value, {}, INT)]),
    ),
    declareFunction(
      "type",
      "The type of a value, which can be compared with another type.",
      takes({ value: T }, { kind: "type", of: T }),
    ),
    declareFunction("dyn", "The same value, with its type left to be checked at run time.", takes({ value: T }, DYN)),
    conversion(BOOL, "Converts text such as `true` or `0` to a bool.", STRING),
    conversion(BYTES, "The UTF-8 bytes of a string.", STRING),
    conversion(DOUBLE, "Converts a number or its text to a double.", INT, STRING, UINT),
    conversion(DURATION, "Converts text such as `1h30m` to a duration.", INT, STRING),
    conversion(
      INT,
      "Converts to an int, dropping any fraction. A timestamp gives seconds since 1970.",
      DOUBLE,
      DURATION,
      STRING,
      TIMESTAMP,
      UINT,
    ),
    conversion(STRING, "Converts a value to text.", BOOL, BYTES, DOUBLE, DURATION, INT, TIMESTAMP, UINT),
    conversion(TIMESTAMP, "Converts RFC 3339 text, or seconds since 1970, to a timestamp.", INT, STRING),
    conversion(UINT, "Converts a number or its text to an unsigned int.", DOUBLE, INT, STRING),
    declareFunction("contains", "Whether the text occurs in the string.", on(STRING, { text: STRING }, BOOL)),
    declareFunction("startsWith", "Whether the string begins with the prefix.", on(STRING, { prefix: STRING }, BOOL)),
    declareFunction("endsWith", "Whether the string ends with the suffix.", on(STRING, { suffix: STRING }, BOOL)),
    declareFunction(
      "matches",
      "Whether the RE2 pattern matches anywhere in the string.",
      takes({ text: STRING, pattern: STRING }, BOOL),
      on(STRING, { pattern: STRING }, BOOL),
    ),
    datePart("getFullYear", "The year, in UTC unless a time zone is given."),
    datePart("getMonth", "The month, from 0 for January."),
    datePart("getDayOfYear", "The day of the year, from 0."),
    datePart("getDayOfMonth", "The day of the month, from 0."),
    datePart("getDate", "The day of the month, from 1."),
    datePart("getDayOfWeek", "The day of the week, from 0 for Sunday."),
    timePart("getHours", "A timestamp's hour, or a duration's length in whole hours."),
    timePart("getMinutes", "A timestamp's minute, or a duration's length in whole minutes."),
    timePart("getSeconds", "A timestamp's second, or a duration's length in whole seconds."),
    timePart("getMilliseconds", "A timestamp's millisecond, or a duration's length in whole milliseconds."),
  ],
};
