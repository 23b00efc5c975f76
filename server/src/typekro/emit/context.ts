import type ts from "typescript";
import type { Environment } from "../../cel/environment";
import { unknownName } from "../../kro/read/emitted";
import { code } from "../../text/words";
import type { Primitive, Rendering, Resource, Run, Value } from "../values/types";
import type { Draft, Piece } from "./draft";

/** What is being emitted. */
export interface Context {
  readonly rendering: Rendering;
  /** The composition whose text the values come from. */
  readonly run: Run | undefined;
  /** Nothing in the status. */
  readonly resource?: Resource;
  /** What each expression of the function that returns the outermost composition's status gave. */
  readonly values: ReadonlyMap<ts.Node, Value | undefined>;
  readonly ids: ReadonlyMap<Resource, string>;
  /** The defaults that TypeKro gives the spec's fields, by their dotted paths. */
  readonly defaults: ReadonlyMap<string, Primitive>;
  readonly environment: Environment;
  /** Why each unknown value of the script is so. */
  readonly unknowns: string[];
}

/** As in `app.ts:12`. */
export function lineOf(node: ts.Node): string {
  const file = node.getSourceFile();
  return `${file.fileName.replace(/^.*[\\/]/, "")}:${file.getLineAndCharacterOfPosition(node.getStart()).line + 1}`;
}

const LONGEST_QUOTE = 40;

const whyUnknown = (node: ts.Node): string => {
  const text = node.getText();
  const what = text.length > LONGEST_QUOTE || text.includes("\n") ? "the code" : code(text);
  return `what TypeKro makes of ${what} at ${lineOf(node)} is not known`;
};

/** A name for a value that could not be worked out. No two are taken to be equal. */
export const unknownPiece = (node: ts.Node, { unknowns }: Context, reason = whyUnknown(node)): Piece => ({
  text: unknownName(unknowns.push(reason) - 1),
});

export const interpolated = (pieces: readonly Piece[]): Piece[] => [{ text: "${" }, ...pieces, { text: "}" }];

export const unknownDraft = (node: ts.Node, context: Context, reason?: string): Draft => ({
  node: undefined,
  pieces: interpolated([unknownPiece(node, context, reason)]),
});
