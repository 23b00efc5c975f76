import { compileRegex } from "../regex";
import { fromText } from "./conversions";
import { fail, spend, spendOnText } from "./failure";
import { format } from "./format";
import { type Implementations, when } from "./implementation";
import { isBytes, isInt, isList, isString, type List } from "./values";

/** CEL counts code points, where JavaScript counts UTF-16 units. */
const points = (text: string) => [...text];
const outOfRange = (index: bigint) => fail(`The index ${index} is outside the string.`);

function substring(text: string, start: bigint, end?: bigint): string {
  const characters = points(text);
  if (end !== undefined && start > end) fail(`A substring cannot start at ${start} and end at ${end}.`);
  for (const index of [start, end ?? start]) if (index < 0n || index > characters.length) outOfRange(index);
  return characters.slice(Number(start), Number(end ?? characters.length)).join("");
}

function search(method: "indexOf" | "lastIndexOf") {
  const find = (text: string, wanted: string, from?: number) => {
    const at = text[method](wanted, from);
    return BigInt(at < 0 ? at : points(text.slice(0, at)).length);
  };
  return [
    when([isString, isString], (text, wanted) => find(text, wanted)),
    when([isString, isString, isInt], (text, wanted, from) => {
      if (wanted === "") return from;
      if (from < 0n) return outOfRange(from);
      return from >= points(text).length ? -1n : find(text, wanted, substring(text, 0n, from).length);
    }),
  ];
}

/** A negative limit is none. */
function split(text: string, separator: string, limit = -1n): string[] {
  const parts = separator === "" ? points(text) : text.split(separator);
  spend(parts.length);
  if (limit === 0n) return [];
  if (limit < 0n || parts.length <= limit) return parts;
  const rest = parts.splice(Number(limit) - 1);
  return [...parts, rest.join(separator)];
}

function replace(text: string, old: string, replacement: string, limit = -1n): string {
  const parts = old === "" ? ["", ...points(text), ""] : text.split(old);
  const kept = limit < 0n ? [] : parts.splice(Number(limit) + 1);
  return [join(parts, replacement), ...kept].join(old);
}

function join(list: List, separator = ""): string {
  const texts = list.map((item) => (isString(item) ? item : fail("`join` takes a list of strings only.")));
  spendOnText(texts.reduce((total, text) => total + text.length + separator.length, 0));
  return texts.join(separator);
}

function trim(text: string): string {
  const isSpace = (at: number) => /\p{White_Space}/u.test(text.charAt(at));
  let [start, end] = [0, text.length];
  while (isSpace(start)) start++;
  while (end > start && isSpace(end - 1)) end--;
  return text.slice(start, end);
}

const ESCAPES: Readonly<Record<string, string>> = {
  "\x07": "a",
  "\b": "b",
  "\f": "f",
  "\n": "n",
  "\r": "r",
  "\t": "t",
  "\v": "v",
  "\\": "\\",
  '"': '"',
};

const quote = (text: string) =>
  `"${points(text)
    .map((char) => (ESCAPES[char] ? `\\${ESCAPES[char]}` : char))
    .join("")}"`;

/** A negative limit is none. Like Go, this skips an empty match that touches the match before it. */
function findAll(text: string, pattern: string, limit = -1n): string[] {
  const compiled = compileRegex(pattern);
  if (typeof compiled === "string") return fail(`The pattern cannot be used: ${compiled}.`);
  spendOnText(text.length * compiled.programSize());
  const matcher = compiled.matcher(text);
  const found: string[] = [];
  for (let end = -1; (limit < 0n || found.length < limit) && matcher.find(); end = matcher.end()) {
    spend(1);
    if (matcher.end() > end) found.push(text.slice(matcher.start(), matcher.end()));
  }
  return found;
}

/** Padding may be left out altogether, and line breaks are skipped. */
export function readBase64(text: string): Uint8Array | undefined {
  const joined = text.replace(/[\r\n]/g, "");
  const valid =
    /^[A-Za-z0-9+/]*={0,2}$/.test(joined) && (joined.endsWith("=") ? joined.length % 4 === 0 : joined.length % 4 !== 1);
  return valid ? Buffer.from(joined, "base64") : undefined;
}

export const strings: Implementations = {
  size: [when([isString], (text) => BigInt(points(text).length)), when([isBytes], (bytes) => BigInt(bytes.length))],
  contains: [when([isString, isString], (text, part) => text.includes(part))],
  startsWith: [when([isString, isString], (text, part) => text.startsWith(part))],
  endsWith: [when([isString, isString], (text, part) => text.endsWith(part))],
  charAt: [when([isString, isInt], (text, index) => points(substring(text, index))[0] ?? "")],
  indexOf: search("indexOf"),
  lastIndexOf: search("lastIndexOf"),
  lowerAscii: [when([isString], (text) => text.replace(/[A-Z]+/g, (run) => run.toLowerCase()))],
  upperAscii: [when([isString], (text) => text.replace(/[a-z]+/g, (run) => run.toUpperCase()))],
  trim: [when([isString], trim)],
  reverse: [when([isString], (text) => points(text).reverse().join(""))],
  replace: [when([isString, isString, isString], replace), when([isString, isString, isString, isInt], replace)],
  split: [when([isString, isString], split), when([isString, isString, isInt], split)],
  substring: [when([isString, isInt], substring), when([isString, isInt, isInt], substring)],
  join: [when([isList], join), when([isList, isString], join)],
  format: [when([isString, isList], format)],
  "strings.quote": [when([isString], quote)],
  matches: [when([isString, isString], (text, pattern) => findAll(text, pattern, 1n).length > 0)],
  find: [when([isString, isString], (text, pattern) => findAll(text, pattern, 1n)[0] ?? "")],
  findAll: [when([isString, isString], findAll), when([isString, isString, isInt], findAll)],
  "base64.encode": [when([isBytes], (bytes) => Buffer.from(bytes).toString("base64"))],
  "base64.decode": [fromText("base64", readBase64)],
};
