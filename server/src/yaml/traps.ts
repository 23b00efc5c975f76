import { EVENT_ID, getScalarValue, SCALAR_STYLE } from "js-yaml";
import { lineEnd, lineStart } from "../text/lines";
import type { Range } from "../text/range";
import type { Attempt } from "./events";
import { tokensOf } from "./tokens";

/** An unquoted value whose `${}` holds something that YAML takes for its own syntax. */
export interface Trap {
  /** The value as the author meant it. */
  readonly range: Range;
  readonly cause: "colon" | "flow" | "comment";
}

/** Hides the characters that YAML would act on, and leaves every offset as it was. */
const mask = (text: string): string => text.replace(/[:#,[\]{}]/g, "_");

/** Some traps give no syntax error, as when a comment or a `: ` ends a plain scalar whose `${` is still open. */
export function mayHoldTrap({ text, events }: Attempt): boolean {
  let dollar = text.indexOf("$");
  return events.some((event) => {
    if (dollar < 0 || event.type !== EVENT_ID.SCALAR || event.valueEnd <= dollar) return false;
    dollar = text.indexOf("$", event.valueEnd);
    return event.style === SCALAR_STYLE.PLAIN && isCutShort(getScalarValue(text, event));
  });
}

function isCutShort(text: string): boolean {
  if (!text.includes("$") || /^[^"{}]*\$\{[^"{}]*\}[^"{}$]*$/.test(text)) return false;
  let open = text.indexOf("${");
  while (open >= 0) {
    const close = closingBrace(text, open + 1, text.length);
    if (close === undefined) return true;
    open = text.indexOf("${", close);
  }
  // A quote that is still open may have hidden the last brace.
  return text.endsWith("$") || (text.includes("${") && text.replace(QUOTED, "").includes('"'));
}

const QUOTED = /"(?:[^"\\\n]|\\.)*"/g;
const QUOTED_OR_BRACE = new RegExp(`${QUOTED.source}|[{}]`, "g");

/** Finds the traps, and gives a text in which YAML reads each such value whole. */
export function defuseTraps(source: string): { text: string; traps: Trap[] } {
  const traps: Trap[] = [];
  let text = "";
  let depth = 0;
  // What follows a trap may be lexed wrongly, as the start of a quoted string for one, so lexing starts again.
  for (let again = true; again && traps.length < MOST_TRAPS; ) {
    again = false;
    depth = 0;
    const current = text + source.slice(text.length);
    let inBlock = false;
    for (const token of tokensOf(current)) {
      if (token.type === "flow-map-start" || token.type === "flow-seq-start") depth++;
      else if (token.type === "flow-map-end" || token.type === "flow-seq-end") depth--;
      else if (token.type === "block-scalar-header") inBlock = true;
      if (token.type !== "text") continue;
      const trap = inBlock || token.start < text.length ? undefined : trapAt(source, token, depth > 0);
      inBlock = false;
      if (!trap) continue;
      traps.push(trap);
      text = current.slice(0, trap.range.start) + mask(source.slice(trap.range.start, trap.range.end));
      again = true;
      break;
    }
  }
  return { text: text + source.slice(text.length), traps };
}

const MOST_TRAPS = 50;

/** A plain scalar is a trap when YAML ends it inside a `${}` that closes further on. */
function trapAt(source: string, token: Range, inFlow: boolean): Trap | undefined {
  if (!source.slice(token.start, token.end + 1).includes("${")) return undefined;
  const limit = inFlow ? lineEnd(source, token.end) : continuationEnd(source, token);
  let end = token.start;
  while (end < limit) {
    if (source.startsWith("${", end)) {
      const close = closingBrace(source, end + 1, limit);
      if (close === undefined) return undefined;
      end = close + 1;
    } else if (end < token.end || !endsPlain(source, end, inFlow)) end++;
    else break;
    if (end === token.end) return undefined;
  }
  end = token.start + source.slice(token.start, end).trimEnd().length;
  if (end <= token.end) return undefined;
  const stop = source.slice(token.end, end).trimStart()[0];
  return { range: { start: token.start, end }, cause: stop === "#" ? "comment" : stop === ":" ? "colon" : "flow" };
}

function endsPlain(source: string, at: number, inFlow: boolean): boolean {
  const next = source.slice(at, at + 2);
  return /^(\s#|:(\s|$)|[\r\n])/.test(next) || (inFlow && /^[,[\]{}]/.test(next));
}

/** The end of the token's last line, or of the more deeply indented lines that continue it. */
function continuationEnd(source: string, token: Range): number {
  const first = source.slice(lineStart(source, token.start), token.start);
  const margin = first.trim()
    ? (/^[ -]*/.exec(first)?.[0].length ?? 0) + (/^[ -]*$/.test(first) ? -1 : 1)
    : first.length;
  const continuation = new RegExp(String.raw`(?:\r?\n {${margin},}[^\r\n]*)*`, "y");
  continuation.lastIndex = lineEnd(source, token.end);
  continuation.exec(source);
  return continuation.lastIndex;
}

function closingBrace(source: string, open: number, limit: number): number | undefined {
  let depth = 0;
  for (const match of source.slice(open, limit).matchAll(QUOTED_OR_BRACE)) {
    if (match[0] === "{") depth++;
    else if (match[0] === "}" && --depth === 0) return open + match.index;
  }
  return undefined;
}
