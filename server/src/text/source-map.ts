import { replace, type TextEdit } from "./edit";
import type { Place } from "./finding";
import { contains, type Range } from "./range";

export interface SourcePlace extends Place {
  readonly path: string;
}

/** A string or a name of a script, whose characters were copied. */
export interface Literal {
  /** As written, without its quotes. */
  readonly body: string;
  /** Where that starts in the script. */
  readonly start: number;
  /** Empty for a name. */
  readonly quote: string;
  /** How many characters of its value come before the copied ones. */
  readonly skipped: number;
  /** The copy is another spelling of a name of this length. */
  readonly respelt?: number | undefined;
}

/** A stretch of generated JSON. Spans nest, and the innermost one counts. */
export interface Span extends Range {
  /** Nothing for what no author wrote. */
  readonly place: SourcePlace | undefined;
  /** It is text inside a string, and not a whole key or value. */
  readonly isPiece?: boolean;
  /** The call that joins it with its neighbours. */
  readonly call?: SourcePlace;
  readonly literal?: Literal;
  /** Why it differs from what the script says. */
  readonly note?: string | undefined;
}

const ESCAPE = /\\(?:u\{\w+\}|u\w{4}|x\w\w|\r\n|[\s\S])|\r\n|[\s\S]/g;

/** Where each UTF-16 unit of a JavaScript or JSON string's value is written, and then where the text ends. */
function unitStarts(written: string): number[] {
  const starts: number[] = [];
  for (const { 0: unit, index } of written.matchAll(ESCAPE)) {
    if (/^\\[\r\n]/.test(unit)) continue;
    starts.push(index);
    if (unit.startsWith("\\u{") && Number.parseInt(unit.slice(3), 16) > 0xffff) starts.push(index);
  }
  return [...starts, written.length];
}

const unitAt = (written: string, offset: number): number => unitStarts(written).findIndex((start) => start >= offset);

function escaped(text: string, quote: string): string {
  const json = JSON.stringify(text).slice(1, -1);
  if (quote === '"') return json;
  return json.replaceAll('\\"', '"').replace(quote === "`" ? /`|\$\{/g : /'/g, "\\$&");
}

const isWithin = (outer: SourcePlace | undefined, inner: SourcePlace): boolean =>
  outer?.path === inner.path && contains(outer.range, inner.range);

/** Leads from generated JSON to the scripts that it was made from, and back. */
export class SourceMap {
  constructor(
    readonly text: string,
    /** Each comes after those that hold it. */
    private readonly spans: readonly Span[],
  ) {}

  /** Nothing for what no author wrote. */
  placeOf(range: Range): SourcePlace | undefined {
    const around = this.spans.findLast((span) => contains(span, range) && (!span.isPiece || span.place));
    if (!around?.place) return undefined;
    if (around.isPiece) return this.narrowed(around, around.place, range);
    const pieces = this.spans.filter((span) => span.isPiece && span.start < range.end && range.start < span.end);
    const [first, last] = [pieces[0], pieces.at(-1)];
    if (!first?.place || !last?.place || range.start < first.start || last.end < range.end) return around.place;
    const [from, to] = [this.narrowed(first, first.place, range), this.narrowed(last, last.place, range)];
    const joined = [around.place, first.call].some((outer) => isWithin(outer, from) && isWithin(outer, to));
    return joined && from.range.start < to.range.end
      ? { path: from.path, range: { start: from.range.start, end: to.range.end } }
      : around.place;
  }

  noteOn(range: Range): string | undefined {
    return this.spans.find(({ note, start, end }) => note && start < range.end && range.start < end)?.note;
  }

  /** The string or the name of which `range` is a copy, with the place of just those characters. */
  copiedFrom(range: Range): (SourcePlace & { readonly literal: Literal }) | undefined {
    const span = this.spans.find((each) => each.literal && contains(each, range));
    if (!span?.place || !span.literal || span.literal.respelt) return undefined;
    return { ...this.narrowed(span, span.place, range), literal: span.literal };
  }

  /** Whether a string of a script has `range`, as it is or by another name. */
  isFromString(range: Range): boolean {
    return this.spans.some((span) => span.literal?.quote && contains(span, range));
  }

  /** The value of the string that holds an offset, up to there. */
  stringBefore(offset: number): string {
    const span = this.spans.findLast(({ isPiece, start, end }) => !isPiece && start < offset && offset < end);
    return span && this.text.charAt(span.start) === '"' ? JSON.parse(`${this.text.slice(span.start, offset)}"`) : "";
  }

  /** The same edit of a script, if it changes only copied characters. */
  editOf({ range, text }: TextEdit): (TextEdit & { readonly path: string }) | undefined {
    const copied = this.copiedFrom(range);
    if (!copied || /(?<!\\)(\\\\)*"|\n/.test(text)) return undefined;
    const value: string = JSON.parse(`"${text}"`);
    const { quote } = copied.literal;
    if (!quote && (range.start === range.end || !/^[A-Za-z_]\w*$/.test(value))) return undefined;
    return { path: copied.path, ...replace(copied.range, escaped(value, quote)) };
  }

  /** The places of the keys and values that a range holds, without those of the maps and lists around them. */
  leavesIn(range: Range): SourcePlace[] {
    const isLeaf = ({ start }: Span) => !"{[".includes(this.text.charAt(start));
    return this.spans.flatMap((span) => (contains(range, span) && isLeaf(span) && span.place) || []);
  }

  /** Where the character at an offset of a script's string was copied to. */
  offsetsOf(path: string, offset: number): number[] {
    return this.spans.flatMap(({ literal, place, start, end }) => {
      const inside = literal?.quote && literal.start <= offset && offset <= literal.start + literal.body.length;
      if (!inside || place?.path !== path) return [];
      const unit = unitAt(literal.body, offset - literal.start) - literal.skipped;
      if (literal.respelt) return unit < 0 || unit >= literal.respelt ? [] : start;
      const copy = unitStarts(this.text.slice(start, end))[unit];
      return copy === undefined ? [] : start + copy;
    });
  }

  private narrowed(span: Span, place: SourcePlace, { start, end }: Range): SourcePlace {
    const { literal } = span;
    if (!literal) return place;
    const [copy, starts] = [this.text.slice(span.start, span.end), unitStarts(literal.body)];
    const unitOf = (offset: number) => unitAt(copy, Math.min(offset, span.end) - span.start);
    const inScript = (unit: number) => literal.start + (starts[literal.skipped + unit] ?? 0);
    const [from, to] = literal.respelt ? [0, literal.respelt] : [unitOf(start), unitOf(end)];
    return { path: place.path, range: { start: inScript(from), end: inScript(to) } };
  }
}
