import { type Event, parseEvents, YAMLException } from "js-yaml";

export const MOST_DEPTH = 200;

export class LimitError extends Error {}

export const tooDeep = (): LimitError => new LimitError(`it is nested more than ${MOST_DEPTH} levels deep`);

export interface ParseError {
  readonly offset: number;
  /** In the parser's words. */
  readonly reason: string;
}

/** A text with its events, or with its first error and no event. */
export interface Attempt {
  readonly text: string;
  readonly events: Event[];
  readonly error?: ParseError;
}

/** How far a text parses. */
export const reachOf = ({ error }: Attempt): number => error?.offset ?? Number.POSITIVE_INFINITY;

/** Only the syntax is left to the parser. Scalars, merges and repeated keys are resolved here, in kubectl's way. */
export function parseStrictly(text: string): Attempt {
  try {
    // The parser counts a level or two more than the tree has, so the tree's own limit is met first.
    return { text, events: parseEvents(text, { maxDepth: 2 * MOST_DEPTH }) };
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    if (error.reason.includes("maxDepth")) throw tooDeep();
    return { text, events: [], error: { offset: error.mark?.position ?? 0, reason: error.reason } };
  }
}
