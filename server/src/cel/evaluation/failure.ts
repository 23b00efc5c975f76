import type { Expr } from "../ast";

/** A step is a node evaluated, an element or entry visited, or ten characters or bytes read or written. */
export const MAX_COST = 2_000_000;

/** The innermost node that is being evaluated. To catch a failure at each node and throw it on would be far slower. */
export const progress: { node: Expr | undefined } = { node: undefined };

/** Thrown within an evaluation. It is no `Error`, because `&&` and `||` may absorb many and need no stack trace. */
export class Failure {
  /** The innermost node that failed. */
  readonly node = progress.node;
  /** For `missing`: what was looked for, and where. */
  absent?: { readonly container: unknown; readonly key: unknown };
  /** The value exists, but we do not know it. So it may well have decided an `&&` or an `||`. */
  readonly unknown: boolean = false;

  constructor(
    /** `missing`: an absent variable, field, key or index. `limit`: we gave up, and cel-go might have had a value. */
    readonly kind: "missing" | "error" | "limit",
    readonly message: string,
  ) {}
}

export type Outcome<T> = { readonly ok: true; readonly value: T } | { readonly ok: false; readonly failure: Failure };

export function fail(message: string, kind: Failure["kind"] = "error"): never {
  throw new Failure(kind, message);
}

let remaining = Number.POSITIVE_INFINITY;

/** Work that can outgrow its operands pays before it starts. */
export function spend(steps: number): void {
  remaining -= steps;
  if (remaining < 0) fail(`Evaluation was stopped at the limit of ${MAX_COST} steps.`, "limit");
}

export const spendOnText = (length: number): void => spend(length / 10);

/** Runs synchronous work on a fresh budget. */
export function attempt<T>(work: () => T): Outcome<T> {
  const outer = remaining;
  const { node } = progress;
  remaining = MAX_COST;
  try {
    return { ok: true, value: work() };
  } catch (thrown) {
    progress.node = node;
    if (thrown instanceof Failure) return { ok: false, failure: thrown };
    // A value, unlike a tree, can be nested deeper than the stack allows.
    if (thrown instanceof RangeError)
      return { ok: false, failure: new Failure("limit", "A value is too deep or too large.") };
    throw thrown;
  } finally {
    remaining = outer;
  }
}
