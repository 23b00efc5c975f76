/** Thrown when a resource goes no further. It is no `Error`, because it is an ordinary outcome. */
export class Halt {
  constructor(
    readonly state: "skipped" | "waiting" | "failed",
    readonly reason: string,
    /** It waits for a value that kro would have, and we do not. */
    readonly unpredictable = false,
  ) {}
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
