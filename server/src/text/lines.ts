/** Both from 0, the column in UTF-16 units. */
export interface Position {
  readonly line: number;
  readonly character: number;
}

export class LineIndex {
  private readonly starts = [0];

  constructor(readonly text: string) {
    for (const lineBreak of text.matchAll(/\r\n?|\n/g)) this.starts.push(lineBreak.index + lineBreak[0].length);
  }

  positionAt(offset: number): Position {
    let low = 0;
    let high = this.starts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.startOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low, character: offset - this.startOf(low) };
  }

  offsetAt({ line, character }: Position): number {
    return Math.min(this.startOf(line) + character, lineEnd(this.text, this.startOf(line)));
  }

  startOf(line: number): number {
    return this.starts[line] ?? this.text.length;
  }

  /** Without its line break. */
  lineText(line: number): string {
    return this.text.slice(this.startOf(line), lineEnd(this.text, this.startOf(line)));
  }
}

export const lineStart = (text: string, offset: number): number =>
  offset > 0 ? text.lastIndexOf("\n", offset - 1) + 1 : 0;

/** The offset of the line break, or of the text's end. */
export function lineEnd(text: string, offset: number): number {
  const lineBreak = /[\r\n]|$/g;
  lineBreak.lastIndex = offset;
  return lineBreak.exec(text)?.index ?? text.length;
}

export const nextLineStart = (text: string, offset: number): number => text.indexOf("\n", offset) + 1 || text.length;

/** The white space that begins the line holding `offset`. */
export const indentAt = (text: string, offset: number): string =>
  /^[ \t]*/.exec(text.slice(lineStart(text, offset), lineEnd(text, offset)))?.[0] ?? "";

export const lineBreakOf = (text: string): string => (text.includes("\r\n") ? "\r\n" : "\n");
