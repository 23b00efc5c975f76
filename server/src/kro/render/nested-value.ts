import { CelMap, type Value } from "../../cel/evaluation/values";
import type { GraphNode } from "../read/node";
import type { Variable } from "./evaluation";

/** A nested graph as the nodes round it read it. `variableOf` gives nothing for a node that is skipped. */
class NestedValue extends CelMap {
  constructor(
    private readonly nodes: readonly GraphNode[],
    private readonly variableOf: (node: GraphNode) => Variable | undefined,
  ) {
    super();
  }

  get size(): number {
    return this.entries().length;
  }

  get(key: Value): Value | undefined {
    const node = this.nodes.find(({ id }) => id === key);
    return node && this.variableOf(node)?.value();
  }

  entries(): (readonly [Value, Value])[] {
    return this.nodes.flatMap(({ id }) => {
      const value = this.get(id);
      return value === undefined ? [] : [[id, value] as const];
    });
  }
}

/** It is made before the nodes inside are rendered, and read after. */
export class NestedVariable implements Variable {
  private readonly nodes: readonly GraphNode[];

  constructor(
    { children }: GraphNode,
    private readonly variableOf: (node: GraphNode) => Variable | undefined,
  ) {
    this.nodes = children.filter(({ role }) => role !== "patch");
  }

  readonly value = (): Value => new NestedValue(this.nodes, this.variableOf);

  get secrets(): Variable["secrets"] {
    return this.nodes.flatMap((node) => this.variableOf(node)?.secrets.map((path) => [node.id, ...path]) ?? []);
  }
}
