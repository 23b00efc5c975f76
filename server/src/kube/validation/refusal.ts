import { code, series } from "../../text/words";
import type { Path } from "../../yaml/tree";

export interface Refusal {
  readonly path: Path;
  /** A `value` is wrong by itself, and a `conflict` only beside other fields. A `rule` is one in CEL. */
  readonly cause: "missing" | "value" | "type" | "unknown-field" | "repeated" | "rule" | "conflict" | "immutable";
  /** The rest of a sentence whose subject is the value at `path`. */
  readonly message: string;
  /** Other fields that take part, such as the selector that a label misses. */
  readonly others?: readonly Path[];
  /** The keys that the map at `path` lacks. */
  readonly missing?: readonly string[];
  /** The values that would do, where they can be listed. */
  readonly allowed?: readonly string[];
  /** It is the last key of `path` that is wrong, and not its value. */
  readonly inKey?: boolean;
}

export const lacking = (path: Path, missing: readonly string[]): Refusal => ({
  path,
  cause: "missing",
  message: `lacks ${series(missing.map(code))}`,
  missing,
});

export const eitherOf = (values: readonly unknown[]): string =>
  series(
    values.map((value) => code(String(value))),
    "or",
  );

export const isWithin = (path: Path, holder: Path): boolean => holder.every((step, at) => step === path[at]);

export const isSamePath = (a: Path, b: Path): boolean => a.length === b.length && isWithin(a, b);
