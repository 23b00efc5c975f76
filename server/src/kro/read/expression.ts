import { type Parsed, parse } from "../../cel/parser";
import { replace, type TextEdit } from "../../text/edit";
import { memoText } from "../../text/memo";
import type { Range } from "../../text/range";
import { editValue } from "../../yaml/edits";
import { sourceRange } from "../../yaml/offsets";
import type { Path, Text } from "../../yaml/tree";
import { findInterpolations, type Interpolation } from "./interpolation";
import type { GraphNode } from "./model";

/** Where a value stands, which decides the names in scope and the result that it must have. */
export type Position = "template" | "includeWhen" | "readyWhen" | "forEach" | "status";

/** A string value that holds expressions, or that must. */
export class Field {
  readonly expressions: readonly Expression[];
  readonly unclosed: readonly number[];
  /** Its expression, when one covers every character. Any other value is a string template. */
  readonly whole: Expression | undefined;

  constructor(
    readonly scalar: Text,
    readonly position: Position,
    /** From the root of the template, of the external reference or of `status`. */
    readonly path: Path,
    readonly resource?: GraphNode,
  ) {
    const { found, unclosed } = findInterpolations(scalar.value);
    this.expressions = found.map((outer) => new Expression(this, outer));
    this.unclosed = unclosed;
    const [first] = this.expressions;
    this.whole = first?.outer.start === 0 && first.outer.end === scalar.value.length ? first : undefined;
  }

  /** Whether only white space keeps it from being a whole expression. */
  get padded(): boolean {
    const [first] = this.expressions;
    return !this.whole && first?.written === this.scalar.value.trim();
  }
}

// An edit leaves nearly every expression as it was, and an RGD repeats many.
const parseOnce = memoText(100_000, parse);

/** One `${…}`. Ranges in `parsed` count from the start of `text`, and equal expressions may share one tree. */
export class Expression {
  readonly text: string;
  readonly parsed: Parsed;

  constructor(
    readonly field: Field,
    /** Within the field's value, with the `${` and the `}`. */
    readonly outer: Interpolation,
  ) {
    this.text = field.scalar.value.slice(outer.start + 2, outer.end - 1);
    this.parsed = parseOnce(this.text);
  }

  get written(): string {
    return this.field.scalar.value.slice(this.outer.start, this.outer.end);
  }

  /** Only a well-formed expression is judged any further. */
  get wellFormed(): boolean {
    return this.outer.nested === undefined && this.parsed.errors.length === 0;
  }

  /** The source range of the whole `${…}`. */
  get range(): Range {
    return sourceRange(this.field.scalar, this.outer);
  }

  rangeOf(part: Range): Range {
    return sourceRange(this.field.scalar, this.inValue(part));
  }

  textOf(part: Range): string {
    return this.text.slice(part.start, part.end);
  }

  /** Turns edits of `text` into edits of the file. */
  edit(...edits: TextEdit[]): TextEdit[] {
    return editValue(
      this.field.scalar,
      edits.map(({ range, text }) => replace(this.inValue(range), text)),
    );
  }

  /** A range of `text`, as a range of the field's value. */
  inValue({ start, end }: Range): Range {
    return { start: this.outer.start + 2 + start, end: this.outer.start + 2 + end };
  }
}
