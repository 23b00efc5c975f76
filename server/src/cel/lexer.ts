import type { Range } from "../text/range";

export type TokenKind =
  | "name"
  /** `true`, `false`, `null` and `in`. */
  | "keyword"
  | "int"
  | "uint"
  | "double"
  | "string"
  | "bytes"
  /** Text between backticks. */
  | "backticks"
  /** An operator or a bracket, including the foreign ones that the parser explains, such as `===`. */
  | "symbol"
  | "comment"
  | "invalid";

export interface Token extends Range {
  readonly kind: TokenKind;
  readonly text: string;
  /** Of quoted text: what lies between the quotes. It reaches the token's end when the closing quote is absent. */
  readonly body?: Range;
  readonly raw?: boolean;
}

const KEYWORDS = new Set(["true", "false", "null", "in"]);
const SPACE = " \t\r\n\f";
const WORD = /[A-Za-z_]\w*/y;
const QUOTE_PREFIX = /^[bB]?[rR]?$/;
const DOUBLE = /\d*\.\d+(?:[eE][+-]?\d+)?|\d+[eE][+-]?\d+/y;
const INTEGER = /(?:0x[\da-fA-F]+|\d+)[uU]?/y;
const SYMBOL = /[=!]==?|<=|>=|=>|&&|\|\||\?\?|[-+*/%<>!?:.,()[\]{}=&|]/y;
const COMMENT = /\/\/[^\n]*/y;

/** Never fails: what is not CEL becomes an `invalid` token. White space is dropped. */
export function tokenize(text: string): Token[] {
  const tokens: Token[] = [];
  let at = 0;
  while (at < text.length) {
    if (SPACE.includes(text.charAt(at))) {
      at++;
      continue;
    }
    const token = tokenAt(text, at);
    tokens.push(token);
    at = token.end;
  }
  return tokens;
}

function tokenAt(text: string, start: number): Token {
  const word = match(WORD, text, start);
  if (word) {
    const quoted = isQuote(text.charAt(start + word.length)) && QUOTE_PREFIX.test(word);
    return quoted ? quotedAt(text, start, word) : token(KEYWORDS.has(word) ? "keyword" : "name", word, start);
  }
  const first = text.charAt(start);
  if (isQuote(first) || first === "`") return quotedAt(text, start, "");
  if (isDigit(first) || (first === "." && isDigit(text.charAt(start + 1)))) return numberAt(text, start);
  const comment = first === "/" && match(COMMENT, text, start);
  if (comment) return token("comment", comment, start);
  const symbol = match(SYMBOL, text, start);
  if (symbol) return token("symbol", symbol, start);
  return token("invalid", String.fromCodePoint(text.codePointAt(start) ?? 0), start);
}

function numberAt(text: string, start: number): Token {
  const double = match(DOUBLE, text, start);
  if (double) return token("double", double, start);
  const integer = match(INTEGER, text, start);
  return token(/u$/i.test(integer) ? "uint" : "int", integer, start);
}

function quotedAt(text: string, start: number, prefix: string): Token {
  const mark = text.charAt(start + prefix.length);
  const triple = mark !== "`" && text.startsWith(mark.repeat(3), start + prefix.length);
  const quote = triple ? mark.repeat(3) : mark;
  const raw = /r/i.test(prefix);
  const bodyStart = start + prefix.length + quote.length;
  const endsLine = (at: number) => !triple && (text[at] === "\n" || text[at] === "\r");
  let at = bodyStart;
  while (at < text.length && !text.startsWith(quote, at) && !endsLine(at)) {
    at += !raw && text[at] === "\\" && at + 1 < text.length ? 2 : 1;
  }
  const end = text.startsWith(quote, at) ? at + quote.length : at;
  const kind = mark === "`" ? "backticks" : /b/i.test(prefix) ? "bytes" : "string";
  return { kind, text: text.slice(start, end), start, end, body: { start: bodyStart, end: at }, raw };
}

const token = (kind: TokenKind, text: string, start: number): Token => ({
  kind,
  text,
  start,
  end: start + text.length,
});
const isQuote = (char: string) => char === '"' || char === "'";
const isDigit = (char: string) => char >= "0" && char <= "9";

function match(pattern: RegExp, text: string, start: number): string {
  pattern.lastIndex = start;
  return pattern.test(text) ? text.slice(start, pattern.lastIndex) : "";
}
