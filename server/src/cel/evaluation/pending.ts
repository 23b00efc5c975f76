import { Failure } from "./failure";

/** Stands in JSON for a value that is not known, such as one that only a cluster can give. */
export class Pending {
  constructor(
    /** The expressions that would give it, or its unknown parts. */
    readonly holes: readonly string[],
    /** For a string of which parts are known: the text before, between and after the holes. */
    readonly pieces?: readonly string[],
    /** Whether the field is sure to be there. */
    readonly isSet = pieces !== undefined,
  ) {}

  /** As a preview shows it: `<vpc.status.id>-private`. */
  toString(): string {
    const [first = "", ...rest] = this.pieces ?? [];
    return first + this.holes.map((hole, at) => `<${hole}>${rest[at] ?? ""}`).join("");
  }
}

/** The key of a map that may have more keys than are known. */
export const MORE_KEY = "${…}";

/** A read of a pending value, or of something that the API server or a controller may add to an object. */
export class Unpredictable extends Failure {
  override readonly unknown = true;

  constructor() {
    super("missing", "Only the cluster can give it.");
  }
}
