import type { NodeView } from "../../server/src/lsp/ide-protocol";
import { count } from "../../server/src/text/words";

export interface Line {
  /** Its class in media/graph.css. */
  readonly role: "name" | "kind" | "condition" | "error" | "warning";
  readonly text: string;
  /** Where its baseline starts, from the box's corner. */
  readonly x: number;
  readonly y: number;
}

/** The text of a box, and the size that holds it. */
export interface Label {
  readonly lines: readonly Line[];
  readonly width: number;
  readonly height: number;
}

// In pixels. The page sets a 12 px monospace font, so text can be measured without a browser.
const CELL = 7.3;
const LINE = 16;
const PADDING = 8;

/** A condition is folded after the last space that fits, or else after a dot, or else anywhere. */
const FOLD = /.{1,32}$|.{4,32} |.{4,32}\.|.{1,32}/gsu;

/** Another font may supply what is not ASCII, up to twice as wide. */
const cells = (text: string): number => text.replace(/[^ -~]/gu, "..").length;

export function labelOf({ id, kind, traits, conditions, errors, warnings }: NodeView): Label {
  const folded = (condition: string) => `if ${condition.replaceAll("schema.spec.", "")}`.match(FOLD) ?? [];
  const tally = (role: "error" | "warning", { length }: readonly string[]) =>
    length > 0 ? [{ role, text: count(length, role) }] : [];
  const isData = traits.includes("def") || traits.includes("graph");
  const texts: Pick<Line, "role" | "text">[] = [
    { role: "name", text: id },
    { role: "kind", text: [...(kind || !isData ? [kind ?? "unknown kind"] : []), ...traits].join(", ") },
    ...conditions.flatMap(folded).map((text) => ({ role: "condition" as const, text: text.trimEnd() })),
    ...tally("error", errors),
    ...tally("warning", warnings),
  ];
  // The page writes the resource's number at the right end of the first line.
  const widths = texts.map(({ text }, index) => cells(text) + (index === 0 ? " 200".length : 0));
  return {
    lines: texts.map((line, index) => ({ ...line, x: PADDING, y: LINE * (index + 1) })),
    width: 2 * Math.ceil((Math.max(...widths) * CELL) / 2 + PADDING),
    height: LINE * texts.length + PADDING,
  };
}
