import type { Failure } from "../../cel/evaluation/failure";
import type { Expression, Field } from "../read/node";

/** Thrown when a resource goes no further. It is no `Error`, because it is an ordinary outcome. */
export class Halt {
  constructor(
    readonly state: "skipped" | "waiting" | "failed",
    /** A function where the words take time to find, since few halts are ever shown. */
    private readonly words: string | (() => string),
    /** The expression that went no further, and why. */
    readonly cause?: { readonly field: Field; readonly expression?: Expression; readonly failure?: Failure },
    /** The object that an external reference names, when that is what was not found. */
    readonly sought?: string,
  ) {}

  get reason(): string {
    return typeof this.words === "string" ? this.words : this.words();
  }

  /** kro would have a value here, and we do not. */
  get unpredictable(): boolean {
    return !!this.cause?.failure?.unknown || this.cause?.failure?.kind === "limit";
  }
}

export function halt(state: Halt["state"], reason: string): never {
  throw new Halt(state, reason);
}

export function orHalt<T>(work: () => T): T | Halt {
  try {
    return work();
  } catch (thrown) {
    if (thrown instanceof Halt) return thrown;
    throw thrown;
  }
}
