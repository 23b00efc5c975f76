import type { Range } from "./range";

export interface TextEdit {
  readonly range: Range;
  readonly text: string;
}

export const replace = ({ start, end }: Range, text: string): TextEdit => ({ range: { start, end }, text });

export const insert = (offset: number, text: string): TextEdit => ({ range: { start: offset, end: offset }, text });

export const surround = (range: Range, before: string, after: string): TextEdit[] => [
  insert(range.start, before),
  insert(range.end, after),
];

/** The edits must not overlap. Insertions at one offset keep their order. */
export function applyEdits(text: string, edits: readonly TextEdit[]): string {
  let result = "";
  let done = 0;
  for (const edit of edits.toSorted((a, b) => a.range.start - b.range.start || a.range.end - b.range.end)) {
    result += text.slice(done, edit.range.start) + edit.text;
    done = edit.range.end;
  }
  return result + text.slice(done);
}
