/** How many checks a text may go unused before it is forgotten. It is long enough to type past a syntax error. */
const KEPT_CHECKS = 32;

/** The parts of one open document in which no `resource` rule found anything, by their fingerprints. */
export class CleanParts {
  private readonly texts = new Map<string, { readonly number: number; used: number }>();
  private readonly clean = new Set<number>();
  private numbered = 0;
  private checks = 0;

  /** A number is never given to two texts, so forgetting a text costs only a new check. */
  readonly numberOf = (text: string): number => {
    let entry = this.texts.get(text);
    if (!entry) {
      entry = { number: ++this.numbered, used: 0 };
      // A substring keeps its whole file alive, and a copy does not.
      this.texts.set(structuredClone(text), entry);
    }
    entry.used = this.checks;
    return entry.number;
  };

  has(fingerprint: number): boolean {
    return this.clean.has(fingerprint);
  }

  add(fingerprint: number): void {
    this.clean.add(fingerprint);
  }

  /** Counts one check of the document, and now and then forgets what none has used lately. */
  age(): void {
    if (++this.checks % 8 > 0) return;
    this.texts.forEach(({ number, used }, text) => {
      if (used >= this.checks - KEPT_CHECKS) return;
      this.texts.delete(text);
      this.clean.delete(number);
    });
  }
}
