/** Something that a check can ask for, and that a change to another file can alter. */
export type Topic =
  | `kind ${string}`
  /** The text of a baseline or of an imported script. */
  | `file ${string}`
  /** The manifests in a folder. */
  | `neighbours ${string}`
  /** Which compositions reach a script. */
  | `users ${string}`
  /** Where imports lead. */
  | "imports"
  | "cluster roles";

/** A kind in another letter case or group is still suggested, so only its letters count. */
export const kindTopic = (kind: string): Topic => `kind ${kind.toLowerCase()}`;

export class Changes {
  readonly files = new Set<string>();
  readonly topics = new Set<Topic>();
  /** A configuration or a catalogue changed, which any check may have read. */
  everything = false;
}

/** What the running check asks for, and what has changed since that was last asked. */
export class Dependencies {
  changes = new Changes();
  private asked: Set<Topic> | undefined;

  note(topic: Topic): void {
    this.asked?.add(topic);
  }

  record<Result>(compute: () => Result): { result: Result; asked: Topic[] } {
    this.asked = new Set();
    try {
      const result = compute();
      // A substring keeps its whole text alive, and a copy does not.
      return { result, asked: structuredClone([...this.asked]) };
    } finally {
      this.asked = undefined;
    }
  }

  take(): Changes {
    const { changes } = this;
    this.changes = new Changes();
    return changes;
  }
}
