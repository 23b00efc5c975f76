import { applyEdits, replace, type TextEdit } from "../text/edit";
import { lineEnd, lineStart } from "../text/lines";
import { memo } from "../text/memo";
import { type Attempt, parseStrictly, reachOf } from "./events";
import { tokensOf } from "./tokens";

const QUOTED = String.raw`"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*'`;
const CLOSED = new RegExp(`^(?:${QUOTED})$`);

interface Lead {
  /** Where the quoted string or the flow collection begins that is still open at the error, or that ends on its line. */
  readonly opened?: number | undefined;
  /** Where unquoted text begins that runs up to the error's colon, over lines if one of them lacks its own. */
  readonly plain?: number | undefined;
}

/** What leads up to an attempt's error. The lexer is slow, so it runs once. */
export const leadOf = memo(({ text, error }: Attempt): Lead => {
  const offset = error?.offset ?? 0;
  const atColon = text[offset] === ":" || text[offset - 1] === ":";
  let outermost: number | undefined;
  let plain: number | undefined;
  let depth = 0;
  for (const { type, start, end } of tokensOf(text)) {
    if (start >= offset) break;
    if (type === "flow-map-start" || type === "flow-seq-start") outermost = depth++ === 0 ? start : outermost;
    else if (type === "flow-map-end" || type === "flow-seq-end") depth = Math.max(0, depth - 1);
    else if (depth === 0 && type.endsWith("quoted-scalar")) {
      if (!text.slice(end, offset).includes("\n") || !CLOSED.test(text.slice(start, end))) return { opened: start };
    } else if (atColon && type === "text" && /^[ \t]*:?$/.test(text.slice(end, offset))) plain ??= start;
  }
  return { opened: depth > 0 ? outermost : undefined, plain };
});

/** kubectl takes `\'` in a double-quoted string, and the parser does not. */
export const unescapeApostrophes = (quoted: string): string =>
  quoted.replace(/\\./gs, (written) => (written === "\\'" ? "'" : written));

/** The end of the quoted string that opens at `start`. */
export function quotedEnd(text: string, start: number): number | undefined {
  const quoted = new RegExp(QUOTED, "y");
  quoted.lastIndex = start;
  return quoted.test(text) ? quoted.lastIndex : undefined;
}

// Each parses the file again.
const MOST_RELAXATIONS = 100;

/** Goes on past the errors that kubectl does not see, to the end or to a real one. */
export function parseLeniently(first: Attempt): Attempt {
  let parsed = first;
  for (let round = 0; parsed.error && round < MOST_RELAXATIONS; round++) {
    const lenient = relax(parsed, parsed.error.offset);
    const relaxed = lenient && parseStrictly(lenient.text);
    if (!relaxed || reachOf(relaxed) <= lenient.end) break;
    parsed = relaxed;
  }
  return parsed;
}

/** A text of the same length and meaning. The error was no real one if that parses beyond `end`. */
function relax(attempt: Attempt, offset: number): { text: string; end: number } | undefined {
  const { text } = attempt;
  if (text[offset] === "#") {
    // kubectl needs no space between a closing quote or bracket and a comment.
    const end = lineEnd(text, offset);
    return { text: text.slice(0, offset).padEnd(end) + text.slice(end), end };
  }
  if (text.startsWith("\\'", offset - 1)) {
    // All are rewritten at once, and each string is padded after its closing quote.
    const strings = [...tokensOf(text)].filter(({ type }) => type === "double-quoted-scalar");
    const edits = strings.map((range) => {
      const written = text.slice(range.start, range.end);
      return replace(range, unescapeApostrophes(written).padEnd(written.length));
    });
    return { text: applyEdits(text, edits), end: offset };
  }
  const { opened } = leadOf(attempt);
  const first = opened === undefined ? undefined : joinLines(text, opened);
  if (!first) return undefined;
  // A file in this style may have hundreds, so all are joined at once.
  const later = closedOnOwnLine(text).flatMap((start) => (start > first.range.end && joinLines(text, start)) || []);
  const relaxed = applyEdits(text, [first, ...later]);
  return relaxed === text ? undefined : { text: relaxed, end: first.range.end };
}

/** Where the flow collections begin whose closing bracket starts a line. */
function closedOnOwnLine(text: string): number[] {
  const starts: number[] = [];
  const open: number[] = [];
  let blank = true;
  for (const { type, start } of tokensOf(text)) {
    if (type === "flow-map-start" || type === "flow-seq-start") open.push(start);
    const closed = type === "flow-map-end" || type === "flow-seq-end" ? open.pop() : undefined;
    if (closed !== undefined && open.length === 0 && blank) starts.push(closed);
    if (type !== "space") blank = type === "newline";
  }
  return starts;
}

/**
 * kubectl lets a quoted string or a flow collection go on at any indentation, with tabs too, and the parser does not.
 * This puts the one at `start` on a single line of the same length.
 */
function joinLines(text: string, start: number): TextEdit | undefined {
  const part = new RegExp(String.raw`${QUOTED}|(?<=\s)#.*|[^\s"'[\]{},:][^\s[\]{},:]*|[^]`, "y");
  let depth = 0;
  let joined = "";
  part.lastIndex = start;
  do {
    const [found] = part.exec(text) ?? [];
    if (!found) return undefined;
    depth += Number(found === "[" || found === "{") - Number(found === "]" || found === "}");
    joined += found.startsWith("#") ? " ".repeat(found.length) : found;
  } while (depth > 0);
  const end = start + joined.length;
  if (/^---/m.test(joined) || !/^[ \t]*(#|\r|\n|$)/.test(text.slice(end, end + 200))) return undefined;
  const gap = /(?<=:)[ \t]*$/.exec(text.slice(lineStart(text, start), start))?.[0] ?? "";
  return replace({ start: start - gap.length, end }, (gap + joined).replace(/[\r\n\t]/g, " "));
}
