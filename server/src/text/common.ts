import type { Range } from "./range";

/** How long a start two texts share. */
export const commonStart = (a: string, b: string): number =>
  longest(Math.min(a.length, b.length), (length) => a.slice(0, length) === b.slice(0, length));

/** How long an end two texts share, without reaching back before `from` in either. */
export const commonEnd = (a: string, b: string, from: number): number =>
  longest(Math.min(a.length, b.length) - from, (length) => a.slice(-length) === b.slice(-length));

function longest(most: number, holds: (length: number) => boolean): number {
  let [low, high] = [0, most];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (holds(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The one part of `before` that must be replaced to give `after`. */
export function changedRange(before: string, after: string): Range {
  const start = commonStart(before, after);
  return { start, end: before.length - commonEnd(before, after, start) };
}
