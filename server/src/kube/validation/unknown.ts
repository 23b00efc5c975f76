/** Stands for a value that cannot be known, such as an expression's, and that may even be absent. It breaks no rule. */
export const UNKNOWN_VALUE = Symbol("unknown value");

/** A string of which only parts are known. It breaks a rule only if it would whatever its holes were filled with. */
export class PartialText {
  /** A hole lies between each piece and the next, so `${x}-db` has the pieces `""` and `"-db"`. */
  constructor(readonly pieces: readonly string[]) {}
}
