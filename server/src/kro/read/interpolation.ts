import type { Range } from "../../text/range";

export interface Interpolation extends Range {
  /** Where another `${` stands inside it, outside quotes. kro refuses that. */
  readonly nested?: number;
}

export interface Interpolations {
  /** Each from its `$` to just past its `}`. */
  readonly found: readonly Interpolation[];
  /** Each `${` that never closes, which kro sends as text. */
  readonly unclosed: readonly number[];
}

// Each unclosed `${` costs a scan to the end of the value.
const MOST_UNCLOSED = 100;

/** Finds `${…}` as kro does: by counting braces, and skipping text in the `quotes` that it knows of. */
export function findInterpolations(text: string, quotes = '"'): Interpolations {
  const found: Interpolation[] = [];
  const unclosed: number[] = [];
  for (let start = text.indexOf("${"); start >= 0 && unclosed.length < MOST_UNCLOSED; ) {
    const interpolation = scan(text, start, quotes);
    if (interpolation) found.push(interpolation);
    else unclosed.push(start);
    start = text.indexOf("${", interpolation?.end ?? start + 1);
  }
  return { found, unclosed };
}

function scan(text: string, start: number, quotes: string): Interpolation | undefined {
  let depth = 1;
  let quote = "";
  let nested: number | undefined;
  for (let at = start + 2; at < text.length; at++) {
    const char = text.charAt(at);
    if (char === quote) quote = "";
    else if (quote) at += char === "\\" ? 1 : 0;
    else if (quotes.includes(char)) quote = char;
    else if (char === "{") depth++;
    else if (char === "}" && --depth === 0) return { start, end: at + 1, nested };
    else if (char === "$" && text[at + 1] === "{" && !quotes.includes(text.charAt(at - 1))) nested ??= at;
  }
  // kro stops at the inner `${` before it can learn that the outer one never closes.
  return nested === undefined ? undefined : { start, end: nested, nested };
}

/** The one way to make kro send a literal `${…}`: a CEL string that holds it. */
export const escapeInterpolation = (text: string): string => `\${${JSON.stringify(text)}}`;
