import { lineStart } from "../text/lines";

// Between two nodes there are only indicators, white space and comments.
const TO_SLOT = {
  document: /(?:\s|#.*$)*(?:---)?/my,
  key: /(?:[\s,?]|#.*$)*/my,
  value: /(?:\s|#.*$)*:[ \t]*/my,
  item: /(?:\s|#.*$)*-[ \t]*/my,
};
const TO_HEADER = /(?:[^#|>]|#.*)*/y;
const TO_BRACKET = /(?:[\s,:?]|#.*)*/y;
const REST_OF_LINE = /[ \t]*(?:#.*)?(?:\r?\n)?/y;

export type Slot = keyof typeof TO_SLOT;

/** Follows the nodes through the text, and finds the offsets that the parser's events leave out. */
export class Cursor {
  private at = 0;

  constructor(private readonly text: string) {}

  pass(offset: number): void {
    if (offset > this.at) this.at = offset;
  }

  private after(pattern: RegExp): number {
    pattern.lastIndex = this.at;
    return pattern.test(this.text) ? pattern.lastIndex : this.at;
  }

  /** Where a node that is left out would be typed. */
  empty(slot: Slot): number {
    return this.after(TO_SLOT[slot]);
  }

  blockHeader(): number {
    return this.after(TO_HEADER);
  }

  /** The end of a block scalar's body, less the empty lines that chomping drops. */
  blockEnd(start: number, end: number, indent: number): number {
    let last = end;
    while (last > start) {
      const line = lineStart(this.text, last - 1);
      const content = this.text.slice(line, last).replace(/\r?\n$/, "");
      if (/[^ ]/.test(content) || (indent >= 0 && content.length > indent)) break;
      last = line;
    }
    return last;
  }

  /** A pair in a flow list is a map with no brackets of its own. */
  closeFlow(start: number): number {
    const bracket = this.after(TO_BRACKET);
    const pair = `${this.text[start]}${this.text[bracket]}`;
    if (pair === "{}" || pair === "[]") this.at = bracket + 1;
    return this.at;
  }

  /** A block collection takes in the rest of its last line. */
  blockCollectionEnd(): number {
    return this.text[this.at - 1] === "\n" ? this.at : this.after(REST_OF_LINE);
  }
}
