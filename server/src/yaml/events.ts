import { type Event, parseEvents, YAMLException } from "js-yaml";
import { partStarts } from "./json-stream";
import { withoutMarks } from "./tokens";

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
export function parseStrictly(source: string): Attempt {
  const text = withoutMarks(source);
  const starts = partStarts(text);
  let events: Event[] = [];
  for (const [index, start] of starts.entries()) {
    try {
      // The parser counts a level or two more than the tree has, so the tree's own limit is met first.
      const part = parseEvents(text.slice(start, starts[index + 1]), { maxDepth: 2 * MOST_DEPTH });
      if (start === 0) events = part;
      else for (const event of part) events.push(shifted(event, start));
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      if (error.reason.includes("maxDepth")) throw tooDeep();
      return { text, events: [], error: { offset: start + (error.mark?.position ?? 0), reason: error.reason } };
    }
  }
  return { text, events };
}

const OFFSETS = ["start", "valueStart", "valueEnd", "anchorStart", "anchorEnd", "tagStart", "tagEnd"] as const;

function shifted(event: Event, by: number): Event {
  const offsets: Pick<Event, "type"> & { [name in (typeof OFFSETS)[number]]?: number } = event;
  for (const name of OFFSETS) {
    const offset = offsets[name] ?? -1;
    if (offset >= 0) offsets[name] = offset + by;
  }
  return event;
}
