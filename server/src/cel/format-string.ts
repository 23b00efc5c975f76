export type Verb = "s" | "d" | "f" | "e" | "b" | "x" | "X" | "o";

export interface Clause {
  readonly verb: Verb;
  readonly precision: number;
}

const isVerb = (letter: string): letter is Verb => letter.length === 1 && "sdfebxXo".includes(letter);

/** Splits the receiver of `format` into text and clauses, or says what is wrong with it. */
export function parseFormat(format: string): { parts: (string | Clause)[] } | { fault: string } {
  const parts: (string | Clause)[] = [];
  for (const [text, digits, verb] of format.matchAll(/[^%]+|%%|%(?:\.(\d+))?(.?)/gsu)) {
    if (verb === undefined) parts.push(text === "%%" ? "%" : text);
    else if (isVerb(verb)) parts.push({ verb, precision: Number(digits ?? 6) });
    else
      return { fault: `\`${text}\` is not a clause of \`format\`, which has %s, %d, %f, %e, %b, %x, %X, %o and %%.` };
  }
  return { parts };
}
