import type { Range } from "../text/range";
import type { Constant } from "./ast";
import type { Token } from "./lexer";

type Report = (range: Range, message: string) => void;

/** The value of a number, with the sign that stood before it. */
export function numberOf(token: Token, negative: boolean, report: Report): Constant {
  if (token.kind === "double") {
    const value = Number(token.text);
    if (!Number.isFinite(value)) report(token, "This number is too large for a double.");
    return { type: "double", value: negative ? -value : value };
  }
  if (token.kind === "uint") {
    const value = BigInt(token.text.slice(0, -1));
    if (BigInt.asUintN(64, value) !== value) report(token, "This number does not fit in a 64-bit unsigned integer.");
    return { type: "uint", value };
  }
  const value = negative ? -BigInt(token.text) : BigInt(token.text);
  if (BigInt.asIntN(64, value) !== value) report(token, "This number does not fit in a 64-bit integer.");
  return { type: "int", value };
}

const ESCAPE = /\\(?:[xX][\da-fA-F]{2}|u[\da-fA-F]{4}|U[\da-fA-F]{8}|[0-3][0-7]{2}|.?)/gsu;
const SIMPLE_ESCAPES = new Map(
  Object.entries({ a: 7, b: 8, f: 12, n: 10, r: 13, t: 9, v: 11, '"': 34, "'": 39, "\\": 92, "?": 63, "`": 96 }),
);

/** The value of a string or bytes token. Only its first bad escape is reported. */
export function quotedOf(token: Token, report: Report): Constant {
  const { start, end } = token.body ?? token;
  const body = token.text.slice(start - token.start, end - token.start);
  const pieces: (string | number)[] = [];
  const addText = (text: string) => pieces.push(text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text);
  let read = 0;
  let faulty = end === token.end;
  for (const { 0: text, index } of token.raw || !body.includes("\\") ? [] : body.matchAll(ESCAPE)) {
    addText(body.slice(read, index));
    read = index + text.length;
    const code = escapedCode(text, token.kind === "bytes");
    if (typeof code === "number") pieces.push(code);
    else if (!faulty) {
      faulty = true;
      report({ start: start + index, end: start + read }, code.fault);
    }
  }
  addText(body.slice(read));
  if (token.kind === "bytes") {
    const bytes = pieces.flatMap((piece) => (typeof piece === "number" ? piece : [...Buffer.from(piece)]));
    return { type: "bytes", value: Uint8Array.from(bytes) };
  }
  const value = pieces.map((piece) => (typeof piece === "number" ? String.fromCodePoint(piece) : piece)).join("");
  return { type: "string", value };
}

function escapedCode(text: string, inBytes: boolean): number | { fault: string } {
  const letter = text.charAt(1);
  if (text.length < 4) {
    const fault = `\`${text.trim()}\` is not an escape in CEL. Double the backslash, or use a raw string: r"...".`;
    return SIMPLE_ESCAPES.get(letter) ?? { fault };
  }
  if (letter >= "0" && letter <= "3") return Number.parseInt(text.slice(1), 8);
  if (inBytes && (letter === "u" || letter === "U")) return { fault: "Bytes take no Unicode escape. Use `\\x`." };
  const code = Number.parseInt(text.slice(2), 16);
  const valid = code < 0xd800 || (code > 0xdfff && code <= 0x10ffff);
  return valid ? code : { fault: `\`${text}\` is not a Unicode character.` };
}
