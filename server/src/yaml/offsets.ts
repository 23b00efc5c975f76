import { nextLineStart } from "../text/lines";
import type { Range } from "../text/range";
import type { Scalar, Text } from "./tree";

/** Where each UTF-16 unit of a value starts and ends in the source. */
interface Alignment {
  readonly starts: Int32Array;
  readonly ends: Int32Array;
}

const alignments = new WeakMap<Scalar, Alignment>();

/** The source range of a stretch of a string's value, through any quoting, folding or escapes. */
export function sourceRange(scalar: Scalar, range: Range): Range {
  if (typeof scalar.value !== "string") return { start: scalar.start, end: scalar.end };
  const body = bodyOf(scalar);
  if (isVerbatim(scalar, scalar.value, body)) return { start: body.start + range.start, end: body.start + range.end };
  const { starts, ends } = alignmentOf(scalar, scalar.value, body);
  const start = starts[range.start] ?? ends.at(-1) ?? body.start;
  return { start, end: range.end > range.start ? Math.max(start, ends[range.end - 1] ?? body.end) : start };
}

/** The offset in a string's value that a source offset stands for. */
export function valueOffset(scalar: Scalar, offset: number): number {
  const value = String(scalar.value ?? "");
  const body = bodyOf(scalar);
  if (isVerbatim(scalar, value, body)) return Math.min(Math.max(offset - body.start, 0), value.length);
  const index = alignmentOf(scalar, value, body).starts.findIndex((start) => start >= offset);
  return index < 0 ? value.length : index;
}

/** Text that stands for a stretch of a string's value. */
export interface Piece {
  readonly text: string;
  readonly from: Range;
}

/** A scalar with another value, whose ranges lead to where its pieces come from. */
export function derivedText(scalar: Text, pieces: readonly Piece[]): Text {
  const derived = { ...scalar, value: pieces.map(({ text }) => text).join("") };
  const ranges = pieces.flatMap(({ text, from }) => Array<Range>(text.length).fill(sourceRange(scalar, from)));
  alignments.set(derived, {
    starts: Int32Array.from(ranges, ({ start }) => start),
    ends: Int32Array.from(ranges, ({ end }) => end),
  });
  return derived;
}

const isVerbatim = ({ source }: Scalar, value: string, body: Range): boolean =>
  body.end - body.start === value.length && source.startsWith(value, body.start);

function bodyOf({ source, style, start, end }: Scalar): Range {
  if (style === "plain") return { start, end };
  if (style === "block") return { start: Math.min(nextLineStart(source, start), end), end };
  return { start: start + 1, end: Math.max(start + 1, end - 1) };
}

const isBlank = (char: string | undefined): boolean => char === " " || char === "\n" || char === "\t" || char === "\r";

/** Folding and indentation change only white space, so the other characters pair up in order. */
function alignmentOf(scalar: Scalar, value: string, body: Range): Alignment {
  const known = alignments.get(scalar);
  if (known) return known;
  const alignment = { starts: new Int32Array(value.length), ends: new Int32Array(value.length) };
  let at = body.start;
  for (let index = 0; index < value.length; ) {
    const blank = isBlank(value[index]);
    let unit = unitAt(scalar, at);
    while (!blank && unit.blank && at < body.end) {
      at += unit.width;
      unit = unitAt(scalar, at);
    }
    const width = at < body.end && blank === unit.blank ? unit.width : 0;
    for (const stop = index + (blank ? 1 : unit.yields); index < stop; index++) {
      alignment.starts[index] = at;
      alignment.ends[index] = at + width;
    }
    at += width;
  }
  alignments.set(scalar, alignment);
  return alignment;
}

/** A character or an escape: how long it is in the source, and how many units of the value it gives. */
interface Unit {
  readonly width: number;
  readonly yields: number;
  readonly blank: boolean;
}

const BLANK: Unit = { width: 1, yields: 1, blank: true };
const CHARACTER: Unit = { width: 1, yields: 1, blank: false };
const HEX_DIGITS: Readonly<Record<string, number>> = { x: 2, u: 4, U: 8 };

function unitAt({ source, style }: Scalar, at: number): Unit {
  const char = source[at];
  if (style === "single" && char === "'") return { width: 2, yields: 1, blank: false };
  if (style !== "double" || char !== "\\") return isBlank(char) ? BLANK : CHARACTER;
  const escaped = source[at + 1] ?? "";
  const digits = HEX_DIGITS[escaped];
  if (!digits) return { width: 2, yields: 1, blank: isBlank(escaped) || "ntr".includes(escaped) };
  const point = Number.parseInt(source.slice(at + 2, at + 2 + digits), 16);
  return { width: 2 + digits, yields: point > 0xffff ? 2 : 1, blank: [9, 10, 13, 32].includes(point) };
}
