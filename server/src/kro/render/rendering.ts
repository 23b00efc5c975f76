import type { GraphNode } from "../read/node";
import type { Data } from "./data";

export interface RenderedObject {
  readonly resource: GraphNode;
  /** For an object of a nested RGD, the ids that lead to it: `database/claim`. */
  readonly nestedId?: string;
  /** As kro would apply it, without the labels that it stamps. An integer beyond 2^53 is a `bigint`. */
  readonly object: Data;
  /** The same, with a `SecretValue` in place of each field that was computed from an observed Secret. */
  readonly marked: Data;
}

export interface Unrendered {
  readonly id: string;
  readonly reason: string;
}

export interface Rendering {
  /** What each `def` of a Graph gives. */
  readonly defined?: ReadonlyMap<GraphNode, readonly Data[]>;
  /** In the order of creation. */
  readonly objects: readonly RenderedObject[];
  readonly skipped: readonly Unrendered[];
  readonly waiting: readonly Unrendered[];
  /** A status field that fails has the id `status`. A resource whose `readyWhen` fails still has its objects. */
  readonly failed: readonly Unrendered[];
  /** The resources with an object that the API server would refuse. Those are among `objects` too. */
  readonly refused: readonly Unrendered[];
  /** Only with placeholders: the resources that may not exist, or not as rendered. */
  readonly undecided?: readonly Unrendered[];
  /** The instance's status fields that have a value, marked as in `RenderedObject.marked`. */
  readonly status: Data;
  /** What was assumed, or is easily overlooked. */
  readonly notes: readonly string[];
}
