import { lineEnd, lineStart } from "../text/lines";
import type { Range } from "../text/range";
import { capitalised, code } from "../text/words";
import type { ParseError } from "./events";

export interface SyntaxProblem {
  readonly range: Range;
  readonly message: string;
}

/** `damaged` is what was set aside, and `opened` the quote or bracket that the error stands in or after. */
export function describeProblem(source: string, error: ParseError, damaged: Range, opened?: number): SyntaxProblem {
  const line = source.slice(damaged.start, lineEnd(source, damaged.start));
  const tabbed = /^ *\t/.test(line);
  const start = damaged.start + (tabbed ? 0 : line.length - line.trimStart().length);
  return {
    range: { start, end: Math.max(start, damaged.start + line.trimEnd().length) },
    message: tabbed
      ? TAB
      : cause(line, /: +$/.test(source.slice(lineStart(source, start), start)), error, source[opened ?? -1]),
  };
}

const TAB = "YAML is indented with spaces, and this line has a tab.";

/** The parser blames the indentation for most slips, so the line itself is asked first. */
function cause(text: string, isValue: boolean, { reason }: ParseError, opener: string | undefined): string {
  if (text.includes("\u00a0")) {
    return "This line has a no-break space, as text copied from a web page may, and YAML needs a plain one.";
  }
  if (reason.includes("tab characters")) return TAB;
  if (/printable|JSON character|null byte/.test(reason))
    return "This line has a control character, which YAML refuses.";
  if (isValue && /^[,\]}@`%|>*&!]/.test(text)) {
    return `YAML takes the ${code(text.charAt(0))} that starts this value for its own syntax. Quote the value.`;
  }
  if (opener && /deficient indentation|unexpected end/.test(reason)) return `The ${code(opener)} here is never closed.`;
  if (!/indentation|mapping|end of the stream/.test(reason)) return `${capitalised(reason)}.`;
  if (isValue && /^["'[{]/.test(text)) return "More text follows the closing quote or bracket. Quote the whole value.";
  const colons = text.match(/:(\s|$)/g)?.length ?? 0;
  if (colons > (isValue ? 0 : 1)) {
    return "YAML reads a second key here. Quote a value that holds `: `, and check the indentation.";
  }
  if (colons === 0 && !isValue && !/^\s*-(\s|$)/.test(text)) {
    return "This line is no `key: value` entry. Check its colon and its indentation.";
  }
  return "This line does not fit with those around it. Check its indentation and theirs.";
}
