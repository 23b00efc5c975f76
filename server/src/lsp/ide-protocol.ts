/** What the VS Code client asks for its graph panel and its first RGD. This file imports nothing. */

/** Takes a `Scope`, and gives a `GraphView` for each RGD or composition in the document. */
export const GRAPHS = "kro/graphs";

/** Gives the snippet of a new RGD. */
export const STARTER = "kro/starter";

interface Position {
  readonly line: number;
  readonly character: number;
}

interface Range {
  readonly start: Position;
  readonly end: Position;
}

export interface NodeView {
  readonly id: string;
  readonly kind?: string;
  /** Any of `external`, `hoisted`, `def`, `patch`, `graph`, `collection` and `partly unknown`. */
  readonly traits: readonly string[];
  readonly conditions: readonly string[];
  readonly errors: readonly string[];
  readonly warnings: readonly string[];
  /** The nodes that it waits for, by index. */
  readonly needs: readonly number[];
  /** The index of the node that holds it, if it is part of a nested graph. */
  readonly parent?: number;
  readonly location: { readonly uri: string; readonly range: Range };
  /** All that is written of it, in the file of its `location`. */
  readonly extent: Range;
}

export interface GraphView {
  readonly name: string;
  /** In the order of creation. */
  readonly nodes: readonly NodeView[];
}

/** Takes a document's `uri` and `what`, as `kro-analyzer generate` names it. Gives a `GeneratedView`. */
export const GENERATE = "kro/generate";

export interface GeneratedView {
  readonly documents: readonly { readonly language: string; readonly content: string }[];
  /** What could not be known, or why there are no documents. */
  readonly notes: readonly string[];
}
