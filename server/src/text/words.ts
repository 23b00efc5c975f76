import { distance } from "fastest-levenshtein";

/** The candidate that `name` is most likely a slip for, if any is close enough to suggest. */
export function nearest(name: string, candidates: Iterable<string>): string | undefined {
  const wanted = name.toLowerCase();
  let best: string | undefined;
  let bestDistance = Math.max(1, Math.floor(name.length / 3)) + 1;
  for (const candidate of candidates) {
    if (candidate === name || Math.abs(candidate.length - name.length) >= bestDistance) continue;
    const other = candidate.toLowerCase();
    const edits = distance(wanted, other);
    // Two swapped letters are one slip, though they take two edits.
    const slips = edits === 2 && sorted(wanted) === sorted(other) ? 1 : edits;
    if (slips < bestDistance) [best, bestDistance] = [candidate, slips];
  }
  return best;
}

const sorted = (word: string): string => [...word].sort().join("");

const LONGEST_QUOTE = 80;

/** The author's text as a message quotes it: on one line, and of bounded length. */
export function code(text: string): string {
  const line = text.replace(/\s+/g, " ");
  return `\`${line.length > LONGEST_QUOTE ? `${line.slice(0, LONGEST_QUOTE - 1)}…` : line}\``;
}

/** `a, b and c`. */
export function series(items: readonly string[], conjunction: "and" | "or" = "and"): string {
  return items.length < 2 ? items.join("") : `${items.slice(0, -1).join(", ")} ${conjunction} ${items.at(-1)}`;
}

const MOST_LISTED = 8;

/** A sentence that offers the nearest name, or else lists the valid ones when they are few. */
export function advice(suggestion: string | undefined, candidates: readonly string[], noun: string): string {
  if (suggestion) return ` Did you mean ${code(suggestion)}?`;
  if (candidates.length === 0 || candidates.length > MOST_LISTED) return "";
  return ` Valid ${noun}: ${candidates.map(code).join(", ")}.`;
}

export const count = (amount: number, noun: string): string => `${amount} ${noun}${amount === 1 ? "" : "s"}`;

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
