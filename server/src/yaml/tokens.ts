import { CST, Lexer } from "yaml";
import type { Range } from "../text/range";

export interface Token extends Range {
  readonly type: CST.TokenType | "text";
}

/** Joined files have byte-order marks at the start of a line. A line break in a mark's place moves no offset or column. */
export const withoutMarks = (text: string): string =>
  text.includes("\uFEFF") ? text.replace(/^\uFEFF+/gm, (marks) => "\n".repeat(marks.length)) : text;

/** The file's tokens, which exist even when it does not parse. A plain or block scalar's body is `text`. */
export function* tokensOf(source: string): Generator<Token> {
  let start = 0;
  let inScalar = false;
  for (const text of new Lexer().lex(withoutMarks(source))) {
    const type: Token["type"] = inScalar ? "text" : (CST.tokenType(text) ?? "text");
    inScalar = type === "scalar";
    // These three are the lexer's own marks, and take no room in the source.
    if (inScalar || type === "doc-mode" || type === "flow-error-end") continue;
    yield { type, start, end: start + text.length };
    start += text.length;
  }
}

/** The first `{{` that stands where YAML structure belongs, and not inside a string. */
export function templateAction(source: string): Range | undefined {
  const last = [...source.matchAll(/(?<![$"'])\{\{/g)].at(-1)?.index ?? -1;
  for (const { type, start } of last < 0 ? [] : tokensOf(source)) {
    if (start > last) break;
    const opens = type === "flow-map-start" && source[start + 1] === "{" && source[start - 1] !== "$";
    if (opens) return { start, end: start + 2 };
  }
  return undefined;
}
