import type { Range } from "../../../text/range";

/** Ranges here count from the start of the field's string. */
export interface Word extends Range {
  readonly text: string;
}

export interface TypeSyntax {
  /** Outermost first: `[]map[string]T` is a list, then a map. */
  readonly wrappers: readonly ("list" | "map")[];
  readonly name: Word;
}

export interface Marker extends Range {
  readonly key: Word;
  /** Its text is without quotes and escapes; its range is with them. */
  readonly value: Word;
}

export type SyntaxFault = Range &
  (
    | { readonly fault: "empty-type" | "map-key" | "too-deep" | "unclosed-quote" | "unbalanced" | "trailing-space" }
    | { readonly fault: "no-markers" | "second-bar" }
    /** Words without `=`. `after` is the marker that they follow, whose value may lack its quotes. */
    | { readonly fault: "bare-word"; readonly after: Marker | undefined; readonly last: boolean }
  );

export interface FieldSyntax {
  readonly type: TypeSyntax | undefined;
  readonly markers: readonly Marker[];
  readonly faults: readonly SyntaxFault[];
}

export const MOST_WRAPPERS = 16;

/** Reads `TYPE | key=value key=value`. */
export function parseField(text: string): FieldSyntax {
  const faults: SyntaxFault[] = [];
  const bar = text.indexOf("|");
  const type = parseType(bar < 0 ? text : text.slice(0, bar), faults);
  return { type, markers: bar < 0 ? [] : parseMarkers(text, bar, faults), faults };
}

function parseType(text: string, faults: SyntaxFault[]): TypeSyntax | undefined {
  const end = text.trimEnd().length;
  const whole = { start: Math.min(end, text.length - text.trimStart().length), end };
  const wrappers: ("list" | "map")[] = [];
  let start = whole.start;
  for (const [written, list] of text.slice(start, end).matchAll(/(?:(\[\])|map\[string\])\s*/gy)) {
    wrappers.push(list ? "list" : "map");
    start += written.length;
  }
  const name = { text: text.slice(start, end), start, end };
  if (name.text.startsWith("map[")) faults.push({ fault: "map-key", start, end: text.indexOf("]", start) + 1 || end });
  else if (!name.text) faults.push({ fault: "empty-type", ...whole });
  else if (wrappers.length > MOST_WRAPPERS) faults.push({ fault: "too-deep", ...whole });
  else return { wrappers, name };
  return undefined;
}

function parseMarkers(text: string, bar: number, faults: SyntaxFault[]): Marker[] {
  const markers: Marker[] = [];
  const before = faults.length;
  const words = splitWords(text, bar + 1, faults);
  let bare: Word[] = [];
  const flush = (last: boolean) => {
    const [first] = bare;
    if (first) {
      faults.push({
        fault: "bare-word",
        start: first.start,
        end: bare.at(-1)?.end ?? first.end,
        after: markers.at(-1),
        last,
      });
    }
    bare = [];
  };
  for (const [index, word] of words.entries()) {
    const equals = /^[^"[{=]*=/.exec(word.text)?.[0].length;
    const next = words[index + 1];
    if (word.text === "|") faults.push({ fault: "second-bar", start: word.start, end: next?.start ?? word.end });
    else if (equals) {
      // kro joins the words before an `=`, so `default =1` is a marker.
      const key = equals === 1 ? bare.pop() : undefined;
      flush(false);
      const split = word.start + equals;
      markers.push({
        start: key?.start ?? word.start,
        end: word.end,
        key: key ?? { text: word.text.slice(0, equals - 1), start: word.start, end: split - 1 },
        value: { text: unquote(word.text.slice(equals)), start: split, end: word.end },
      });
    } else bare.push(word);
  }
  flush(true);
  if (faults.length > before) return markers;
  const end = words.at(-1)?.end;
  if (end === undefined)
    faults.push({ fault: "no-markers", start: text.slice(0, bar).trimEnd().length, end: text.length });
  else if (end < text.length) faults.push({ fault: "trailing-space", start: end, end: text.length });
  return markers;
}

/** Splits at white space outside double quotes and brackets. A word that never closes is left out. */
function splitWords(text: string, from: number, faults: SyntaxFault[]): Word[] {
  const words: Word[] = [];
  let start = from;
  let quote: number | undefined;
  let depth = 0;
  for (let at = from; at <= text.length; at++) {
    const char = text[at] ?? " ";
    if (char === '"') quote = quote === undefined ? at : undefined;
    else if (quote !== undefined) at += char === "\\" ? 1 : 0;
    else if (char === "[" || char === "{") depth++;
    else if ((char === "]" || char === "}") && --depth < 0) break;
    else if (depth === 0 && /\s/.test(char)) {
      if (at > start) words.push({ text: text.slice(start, at), start, end: at });
      start = at + 1;
    }
  }
  if (quote !== undefined) faults.push({ fault: "unclosed-quote", start: quote, end: text.length });
  else if (depth !== 0) faults.push({ fault: "unbalanced", start, end: text.length });
  return words;
}

const unquote = (value: string): string =>
  /^".*"$/s.test(value) ? value.slice(1, -1).replace(/\\(["\\])/g, "$1") : value;
