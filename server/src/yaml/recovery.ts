import { indentAt, lineEnd, lineStart, nextLineStart } from "../text/lines";
import type { Range } from "../text/range";
import { type Attempt, parseStrictly, reachOf } from "./events";
import { leadOf, parseLeniently } from "./leniency";
import { describeProblem, type SyntaxProblem } from "./problems";

/** Stands in for a key or a value that could not be read. */
const LOST = "\uf8ff";

/** `text` is the source with its repairs, and is as long. */
export interface Recovered extends Attempt {
  readonly problems: readonly SyntaxProblem[];
  /** The stretches that were left out so that the rest would parse. */
  readonly damage: readonly Range[];
}

// Each repair parses the file again, so their number is bounded.
const MOST_REPAIRS = 8;
const MOST_PROBLEMS = 20;

/**
 * The parser stops at the first error. So the faulty line is replaced with a harmless one of the same length, and the
 * text is parsed again.
 */
export function parseWithRecovery(first: Attempt): Recovered {
  const problems: SyntaxProblem[] = [];
  const damage: Range[] = [];
  let parsed = parseLeniently(first);
  while (parsed.error && problems.length <= MOST_PROBLEMS) {
    const { text, error } = parsed;
    const { opened, plain } = leadOf(parsed);
    const at = opened ?? plain ?? error.offset;
    const repair = problems.length < MOST_REPAIRS ? repairLine(text, at) : undefined;
    const range = repair?.range ?? restFrom(text, at, problems.length < MOST_PROBLEMS ? "document" : "file");
    problems.push(describeProblem(first.text, error, range, opened));
    damage.push(range);
    parsed = parseLeniently(repair?.parsed ?? parseStrictly(overwrite(text, range, "")));
  }
  return { ...parsed, problems, damage };
}

function repairLine(text: string, offset: number) {
  const at = lineStart(text, Math.min(offset, text.trimEnd().length));
  let best: { range: Range; parsed: Attempt } | undefined;
  // A missing colon or bracket is only noticed on the line after it, and an over-indented line on the one before.
  const next = nextLineStart(text, at);
  const own = text.slice(at, lineEnd(text, at));
  const overIndented =
    /: +\S/.test(own) && !parseStrictly(own).error && indentAt(text, next).length > own.search(/[^ -]/);
  for (const line of new Set([overIndented ? next : at, at, previousLine(text, at), next])) {
    for (const [range, filler] of replacements(text, line)) {
      const parsed = parseStrictly(overwrite(text, range, filler));
      const reach = reachOf(parsed);
      const beyond = nextLineStart(text, nextLineStart(text, Math.max(at, range.end)));
      if (reach >= beyond && reach > (best ? reachOf(best.parsed) : 0)) best = { range, parsed };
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

function restFrom(text: string, offset: number, scope: "document" | "file"): Range {
  const start = lineStart(text, Math.min(offset, text.trimEnd().length));
  const separator = scope === "file" ? -1 : text.indexOf("\n---", start);
  return { start, end: separator < 0 ? text.length : separator };
}

function overwrite(text: string, { start, end }: Range, filler: string): string {
  return (
    text.slice(0, start) + filler + text.slice(start + filler.length, end).replace(/[^\r\n]/g, " ") + text.slice(end)
  );
}

/** A line that was set aside may have been one of a mapping's entries, its first or its last included. */
export function isDamaged(source: string, damage: readonly Range[], mapping: Range): boolean {
  const gapTo = ({ start, end }: Range) => source.slice(Math.min(end, mapping.end), Math.max(start, mapping.start));
  return damage.some((range) => !/^[ \t]*[^\s#]/m.test(gapTo(range)));
}
