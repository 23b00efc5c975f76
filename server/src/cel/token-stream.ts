import type { Range } from "../text/range";
import { type Token, tokenize } from "./lexer";
import { ADVICE } from "./vocabulary";

export interface ParseError {
  readonly range: Range;
  readonly message: string;
}

const CLOSERS = new Map([
  ["(", ")"],
  ["[", "]"],
  ["{", "}"],
]);
const isCloser = (text: string) => text === ")" || text === "]" || text === "}";

/** After an error, reading one of these in its proper place shows that the parser has found its feet. */
const FRESH_STARTS = new Set([",", "&&", "||"]);

/** The parser's place in the text, and the policy that makes one mistake give one error. */
export class TokenStream {
  readonly errors: ParseError[] = [];
  readonly #tokens: readonly Token[];
  readonly #end: Token;
  /** The closing brackets that enclosing constructs are waiting for, innermost last. */
  readonly #awaited: string[] = [];
  #at = 0;
  #recovering = false;
  #bracketsInDoubt = false;

  constructor(text: string) {
    this.#tokens = tokenize(text).filter((token) => token.kind !== "comment");
    this.#end = { kind: "symbol", text: "", start: text.length, end: text.length };
  }

  /** Past the last token this is an empty one. */
  peek(ahead = 0): Token {
    return this.#tokens[this.#at + ahead] ?? this.#end;
  }

  get atEnd(): boolean {
    return this.#at >= this.#tokens.length;
  }

  get previous(): Token | undefined {
    return this.#tokens[this.#at - 1];
  }

  /** The white space before the next token. */
  get gap(): Range {
    return { start: this.previous?.end ?? 0, end: this.peek().start };
  }

  next(): Token {
    const token = this.peek();
    if (!this.atEnd) this.#at++;
    if (FRESH_STARTS.has(token.text) && !this.#bracketsInDoubt) this.#recovering = false;
    return token;
  }

  take(text: string): Token | undefined {
    return this.peek().text === text ? this.next() : undefined;
  }

  /** A mistake that leaves the structure clear, such as a bad escape. Each message is given once. */
  readonly note = (range: Range, message: string): void => {
    if (this.#recovering || this.errors.length >= 100 || this.errors.some((error) => error.message === message)) return;
    this.errors.push({ range: { start: range.start, end: range.end }, message });
  };

  /** A mistake after which the parser is guessing, so that what follows goes unreported for a while. */
  fail(range: Range, message: string): void {
    this.note(range, message);
    this.#recovering = true;
  }

  /** A mistake that may have swallowed or unpaired a bracket, which would spoil any later report. */
  failForGood(range: Range, message: string): void {
    this.fail(range, message);
    this.#bracketsInDoubt = true;
  }

  /** Reads an opening bracket, then `content`, then up to and including the closing one. `end` is where it stops. */
  bracketed<T>(content: (closer: string) => T): { content: T; end: number } {
    const opener = this.next();
    const closer = CLOSERS.get(opener.text) ?? "";
    this.#awaited.push(closer);
    const result = content(closer);
    if (this.atEnd) this.failForGood(this.previous ?? opener, `A closing \`${closer}\` is missing after this.`);
    else if (this.peek().text !== closer) this.unexpected(`\`${closer}\``);
    this.#skipToCloser();
    this.#awaited.pop();
    return { content: result, end: this.take(closer)?.end ?? this.peek().start };
  }

  /** Reports the next token, where `wanted` should have been. */
  unexpected(wanted: string): void {
    const token = this.peek();
    if (this.atEnd) this.fail(this.previous ?? this.gap, `Expected ${wanted} after this.`);
    else if (token.text === "=>") this.failForGood(token, ADVICE.arrow);
    else if (token.kind === "invalid") this.failForGood(token, invalidCharacter(token.text));
    else if (isCloser(token.text) && this.#awaited.length === 0)
      this.failForGood(token, `This \`${token.text}\` closes nothing.`);
    else this.failForGood(token, `Expected ${wanted}, but found ${describe(token)}.`);
  }

  /** Whether a `:` comes before anything that would rule out a conditional begun by the next token. */
  colonFollows(): boolean {
    let depth = 0;
    for (let ahead = 1; depth >= 0; ahead++) {
      const { text } = this.peek(ahead);
      if (text === "") break;
      if (CLOSERS.has(text)) depth++;
      else if (isCloser(text)) depth--;
      else if (depth === 0 && text === ":") return true;
      else if (depth === 0 && (text === "," || (text === "?" && this.peek(ahead - 1).text !== "."))) break;
    }
    return false;
  }

  #skipToCloser(): void {
    for (let depth = 0; !this.atEnd; this.#at++) {
      const { text } = this.peek();
      if (CLOSERS.has(text)) depth++;
      else if (isCloser(text) && depth > 0) depth--;
      else if (this.#awaited.includes(text)) return;
    }
  }
}

function describe(token: Token): string {
  if (token.body) return "a string";
  return token.text.length > 40 ? `a ${token.kind === "name" ? "name" : "number"}` : `\`${token.text}\``;
}

function invalidCharacter(char: string): string {
  if ("“”‘’".includes(char)) return `\`${char}\` is a typographic quote. CEL takes only straight ones.`;
  const code = (char.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0");
  return `${/[\p{C}\p{Z}]/u.test(char) ? `The invisible character U+${code}` : `\`${char}\``} has no meaning in CEL.`;
}
