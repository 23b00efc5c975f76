import type { Library } from "../environment";
import { DYN, INT, listOf, STRING } from "../types";
import { declareFunction, on, takes } from "./declare";
import { type FormatKinds, formatValidator } from "./validators";

const STRINGS = listOf(STRING);
const search = [on(STRING, { text: STRING }, INT), on(STRING, { text: STRING, from: INT }, INT)];

const common = [
  declareFunction("charAt", "The character at an index, from 0.", on(STRING, { index: INT }, STRING)),
  declareFunction("indexOf", "Where the text first occurs, or -1.", ...search),
  declareFunction("lastIndexOf", "Where the text last occurs, or -1.", ...search),
  declareFunction("lowerAscii", "The string with A to Z in lower case.", on(STRING, {}, STRING)),
  declareFunction("upperAscii", "The string with a to z in upper case.", on(STRING, {}, STRING)),
  declareFunction("trim", "The string without white space at either end.", on(STRING, {}, STRING)),
  declareFunction(
    "replace",
    "The string with each occurrence of a text replaced, or only the first few.",
    on(STRING, { old: STRING, new: STRING }, STRING),
    on(STRING, { old: STRING, new: STRING, limit: INT }, STRING),
  ),
  declareFunction(
    "split",
    "The parts between separators. With a limit, the last part holds the rest.",
    on(STRING, { separator: STRING }, STRINGS),
    on(STRING, { separator: STRING, limit: INT }, STRINGS),
  ),
  declareFunction(
    "substring",
    "The characters from `start` up to, but not including, `end`.",
    on(STRING, { start: INT }, STRING),
    on(STRING, { start: INT, end: INT }, STRING),
  ),
  declareFunction(
    "join",
    "The strings joined into one.",
    on(STRINGS, {}, STRING),
    on(STRINGS, { separator: STRING }, STRING),
  ),
  declareFunction(
    "format",
    "The string with each clause (%s, %d, %f, %e, %b, %x, %o) filled from the list.",
    on(STRING, { values: listOf(DYN) }, STRING),
  ),
  declareFunction(
    "strings.quote",
    "The string in double quotes, with special characters escaped.",
    takes({ text: STRING }, STRING),
  ),
];

const FORMAT_KINDS: FormatKinds = {
  s: ["string", "int", "uint", "double", "bool", "bytes", "list", "map", "timestamp", "duration", "type", "null"],
  d: ["int", "uint", "double"],
  f: ["int", "uint", "double"],
  e: ["int", "uint", "double"],
  b: ["int", "uint", "bool"],
  x: ["int", "uint", "string", "bytes"],
  X: ["int", "uint", "string", "bytes"],
  o: ["int", "uint"],
};

export const strings: Library = {
  declarations: [...common, declareFunction("reverse", "The characters in reverse order.", on(STRING, {}, STRING))],
  validators: { format: formatValidator(FORMAT_KINDS) },
};

/** The older version that the API server loads. */
export const stringsVersion2: Library = {
  declarations: common,
  validators: {
    format: formatValidator({ ...FORMAT_KINDS, d: ["int", "uint"], f: ["double", "string"], e: ["double", "string"] }),
  },
};
