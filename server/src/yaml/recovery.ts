import { type Document, parseAllDocuments, type YAMLError } from "yaml";
import { indentAt, lineEnd, lineStart, nextLineStart } from "../text/lines";
import type { Range } from "../text/range";
import { joinLines, openedBefore } from "./leniency";

/** Stands in for a key or a value that could not be read. */
export const LOST = "\uf8ff";

export interface SyntaxProblem {
  readonly range: Range;
  readonly message: string;
}

export interface Recovered {
  readonly documents: readonly Document.Parsed[];
  readonly problems: readonly SyntaxProblem[];
  /** The stretches that were left out so that the rest would parse. */
  readonly damage: readonly Range[];
}

// Each repair parses the file again, so their number is bounded.
const MOST_REPAIRS = 8;
const MOST_JOINS = 100;

export function parseStrictly(text: string): { documents: Document.Parsed[]; error?: YAMLError } {
  // Scalars, merges and repeated keys are resolved by our own code, in kubectl's way.
  const documents = parseAllDocuments(text, {
    schema: "failsafe",
    merge: false,
    uniqueKeys: false,
    prettyErrors: false,
  });
  const errors = documents.flatMap((document) => document.errors).filter((error) => !kubectlAccepts(error));
  return { documents, error: errors.sort((a, b) => a.pos[0] - b.pos[0])[0] };
}

const kubectlAccepts = ({ code, message }: YAMLError): boolean =>
  code === "MISSING_CHAR" && message.startsWith("Comments must be separated");

/**
 * The parser's own recovery turns one slip into many errors and a misshapen tree. So the faulty line is replaced
 * with a harmless one of the same length, and the text is parsed again.
 */
export function parseWithRecovery(source: string, first = parseStrictly(source)): Recovered {
  const problems: SyntaxProblem[] = [];
  const damage: Range[] = [];
  let text = source;
  let parsed = first;
  let joins = 0;
  while (parsed.error && problems.length <= MOST_REPAIRS) {
    const { error } = parsed;
    const opened = openedBefore(text, error.pos[0]);
    const lenient = opened !== undefined && joins++ < MOST_JOINS ? joinLines(text, opened) : undefined;
    const relaxed = lenient && parseStrictly(lenient.text);
    if (relaxed && (relaxed.error?.pos[0] ?? Number.POSITIVE_INFINITY) > lenient.range.end) {
      [text, parsed] = [lenient.text, relaxed];
      continue;
    }
    const repair = problems.length < MOST_REPAIRS ? repairLine(text, opened ?? error.pos[0]) : undefined;
    const range = repair?.range ?? restOfDocument(text, opened ?? error.pos[0]);
    problems.push(describe(source, error, range));
    damage.push(range);
    text = repair?.text ?? overwrite(text, range, "");
    parsed = repair?.parsed ?? parseStrictly(text);
  }
  return { documents: parsed.documents.filter(({ errors }) => errors.every(kubectlAccepts)), problems, damage };
}

function repairLine(text: string, offset: number) {
  const at = lineStart(text, Math.min(offset, text.trimEnd().length));
  let best: { range: Range; text: string; parsed: ReturnType<typeof parseStrictly>; reach: number } | undefined;
  // A missing colon or bracket is only noticed on the line after it, and an over-indented line on the one before.
  const next = nextLineStart(text, at);
  const own = text.slice(at, lineEnd(text, at));
  const overIndented =
    /: +\S/.test(own) && !parseStrictly(own).error && indentAt(text, next).length > own.search(/[^ -]/);
  for (const line of new Set([overIndented ? next : at, at, previousLine(text, at), next])) {
    for (const [range, filler] of replacements(text, line)) {
      const repaired = overwrite(text, range, filler);
      const parsed = parseStrictly(repaired);
      const reach = parsed.error?.pos[0] ?? Number.POSITIVE_INFINITY;
      const beyond = nextLineStart(text, nextLineStart(text, Math.max(at, range.end)));
      if (reach >= beyond && reach > (best?.reach ?? 0)) best = { range, text: repaired, parsed, reach };
      if (!parsed.error) return best;
    }
  }
  return best;
}

/** From the least loss to the most: the value, the whole entry, the line with all that is indented under it. */
function* replacements(text: string, line: number): Generator<[Range, string]> {
  const end = lineEnd(text, line);
  const [, dashes = "", key = ""] = /^( *(?:- +)*)((?:[\w./-]+|"[^"]*"): +)?/.exec(text.slice(line, end)) ?? [];
  const content = line + dashes.length;
  if (content >= end) return;
  // With a tab in its indentation, the line's depth is anyone's guess.
  if (text[content] === "\t") yield [{ start: line, end }, ""];
  if (key && content + key.length < end) yield [{ start: content + key.length, end }, LOST];
  if (end - content >= 2) yield [{ start: content, end }, `${LOST}:`];
  const nested = new RegExp(String.raw`(?:\s*\n {${dashes.search(/[^ ]|$/) + 1},}[^\r\n]*)*`, "y");
  nested.lastIndex = end;
  nested.exec(text);
  yield [{ start: line, end }, ""];
  if (nested.lastIndex > end) yield [{ start: line, end: nested.lastIndex }, ""];
}

function previousLine(text: string, line: number): number {
  let previous = line;
  do previous = lineStart(text, previous - 1);
  while (previous > 0 && /^\s*(#|$)/.test(text.slice(previous, lineEnd(text, previous))));
  return previous;
}

function restOfDocument(text: string, offset: number): Range {
  const start = lineStart(text, Math.min(offset, text.trimEnd().length));
  const separator = text.indexOf("\n---", start);
  return { start, end: separator < 0 ? text.length : separator };
}

function overwrite(text: string, { start, end }: Range, filler: string): string {
  return (
    text.slice(0, start) + filler + text.slice(start + filler.length, end).replace(/[^\r\n]/g, " ") + text.slice(end)
  );
}

const NO_BREAK_SPACE =
  "This line has a no-break space, as text copied from a web page may, and YAML needs a plain one.";

const PLAIN_WORDS: Partial<Record<YAMLError["code"], string>> = {
  TAB_AS_INDENT: "YAML is indented with spaces, and this line has a tab.",
  MULTILINE_IMPLICIT_KEY: "This line is no `key: value` entry. Check its colon and its indentation.",
  BLOCK_AS_IMPLICIT_KEY: "YAML reads a second key here. Quote a value that holds `: `, and check the indentation.",
};

function describe(source: string, error: YAMLError, damaged: Range): SyntaxProblem {
  const line = source.slice(damaged.start, lineEnd(source, damaged.start));
  const start = damaged.start + (error.code === "TAB_AS_INDENT" ? 0 : line.length - line.trimStart().length);
  return {
    range: { start, end: Math.max(start, damaged.start + line.trimEnd().length) },
    message: line.includes("\u00a0")
      ? NO_BREAK_SPACE
      : (PLAIN_WORDS[error.code] ?? `${error.message.replace(/\.$/, "")}.`),
  };
}
