import type { ScalarValue } from "./tree";

const spellings = (words: string, value: ScalarValue): [string, ScalarValue][] =>
  words.split(" ").map((word) => [word, value]);

const WORDS = new Map([
  ...spellings("y Y yes Yes YES on On ON true True TRUE", true),
  ...spellings("n N no No NO off Off OFF false False FALSE", false),
  ...spellings(" ~ null Null NULL", null),
  ...spellings(".inf .Inf .INF +.inf +.Inf +.INF", Number.POSITIVE_INFINITY),
  ...spellings("-.inf -.Inf -.INF", Number.NEGATIVE_INFINITY),
  ...spellings(".nan .NaN .NAN", Number.NaN),
]);

const LONGEST_WORD = Math.max(...[...WORDS.keys()].map(({ length }) => length));

/** An unquoted scalar as kubectl reads it: YAML 1.1 without its dates and base 60. */
export function resolvePlain(text: string): ScalarValue {
  const word = text.length <= LONGEST_WORD ? WORDS.get(text) : undefined;
  if (word !== undefined) return word;
  if (!/^[-+.\d]/.test(text)) return text;
  const digits = text.replaceAll("_", "");
  const sign = digits.startsWith("-") ? -1 : 1;
  const magnitude = digits.replace(/^[-+]/, "");
  if (/^0[0-7]+$/.test(magnitude)) return sign * Number.parseInt(magnitude, 8);
  const isNumber = /^(0x[\da-f]+|0o[0-7]+|0b[01]+|(\.\d+|\d+(\.\d*)?)(e[-+]?\d+)?)$/i.test(magnitude);
  // A git hash such as 12e45678 overflows, and so stays text.
  return isNumber && Number.isFinite(Number(magnitude)) ? sign * Number(magnitude) : text;
}

/** Whether `text` can be written without quotes and still be read as that string. */
export function staysPlain(text: string, inFlow: boolean): boolean {
  if (/^[\s,[\]{}#&*!|>'"%@`]|^[-?:](\s|$)|:(\s|$)|\s#|\s$|[\r\n]/.test(text)) return false;
  return !(inFlow && /[,[\]{}]/.test(text)) && resolvePlain(text) === text;
}
