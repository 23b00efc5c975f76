import type { TextEdit } from "../../text/edit";

export type CompletionKind =
  "resource" | "variable" | "field" | "function" | "namespace" | "key" | "keyword" | "value" | "type" | "snippet";

export interface Completion {
  readonly label: string;
  readonly kind: CompletionKind;
  readonly detail?: string;
  /** Markdown, made only for the item that is looked at. */
  readonly documentation?: () => string;
  /** What is inserted, when that is not the label. */
  readonly text?: string;
  /** Replaces `text` in editors that take snippets. An item of the kind `snippet` is offered only in those. */
  readonly snippet?: string;
  /** Changes elsewhere that go with it. */
  readonly edits?: readonly TextEdit[];
  /** What is worth showing once it is inserted. */
  readonly next?: "completion" | "signature";
}

export const mayEndLine = ({ kind, next }: Completion): boolean => (kind === "type" || kind === "value") && !next;

export interface Offered {
  /** How many characters before the cursor each item replaces. */
  readonly replaces: number;
  /** The most likely first. */
  readonly items: readonly Completion[];
}

/** The length of the run of `character` that ends the text. */
export function runAtEnd(text: string, character: RegExp, end = text.length): number {
  let start = end;
  while (start > 0 && character.test(text.charAt(start - 1))) start--;
  return end - start;
}

export const snippetText = (text: string): string => text.replace(/[$}\\]/g, "\\$&");
