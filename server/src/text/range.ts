/** A half-open span of UTF-16 offsets. */
export interface Range {
  readonly start: number;
  readonly end: number;
}

export const span = (first: Range, last: Range = first): Range => ({ start: first.start, end: last.end });

export const emptyAt = (offset: number): Range => ({ start: offset, end: offset });

export const contains = (outer: Range, inner: Range): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** True for ranges that merely touch too, because a cursor at a token's end is still on it. */
export const touches = (a: Range, b: Range): boolean => a.start <= b.end && b.start <= a.end;
