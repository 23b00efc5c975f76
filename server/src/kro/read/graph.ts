import { copyOf } from "../../text/copy";
import type { YamlFile } from "../../yaml/parse";
import { itemsOf, type Mapping, type Node } from "../../yaml/tree";
import { type Expression, type Field, GraphNode } from "./node";

/** The nodes that an id can name. One of a scope's own hides its parent's. */
export class Scope {
  private readonly firsts = new Map<string, GraphNode>();
  private readonly repeated = new Set<string>();

  constructor(
    nodes: readonly GraphNode[],
    readonly parent?: Scope,
  ) {
    for (const node of nodes) {
      if (this.firsts.has(node.id)) this.repeated.add(node.id);
      else this.firsts.set(node.id, node);
    }
  }

  get ids(): string[] {
    return [...this.firsts.keys(), ...(this.parent?.ids ?? [])];
  }

  /** The first with this id, in the nearest scope that has one. */
  lookup(id: string): GraphNode | undefined {
    return this.firsts.get(id) ?? this.parent?.lookup(id);
  }

  isRepeated(id: string): boolean {
    return this.firsts.has(id) ? this.repeated.has(id) : !!this.parent?.isRepeated(id);
  }
}

/** What can be checked by itself: a node, or what kro evaluates beside the nodes. */
export type Part = GraphNode | "status";

/** Nodes and their expressions, as written. It depends on the text alone; `TypedGraph` adds schemas and a kro version. */
export abstract class SourceGraph {
  readonly resources: readonly GraphNode[];
  readonly scope: Scope;
  readonly fields: readonly Field[];
  readonly expressions: readonly Expression[];
  /** What to call it, and where that is written. */
  abstract readonly title: { readonly name: string; readonly node: Node };
  /** Whether its resources have a namespace to inherit. */
  abstract readonly namespaced: boolean;
  /** Whether TypeKro wrote it. */
  abstract readonly rendered: boolean;
  /** What kro evaluates beside the nodes. */
  abstract readonly output: Node | undefined;

  constructor(
    readonly node: Mapping,
    readonly file: YamlFile,
    nodes: Node | undefined,
    private readonly outputFields: readonly Field[],
    parent?: Scope,
  ) {
    this.resources = itemsOf(nodes).flatMap((item) => (item.kind === "map" ? new GraphNode(item) : []));
    this.scope = new Scope(this.resources, parent);
    this.fields = outputFields.concat(this.resources.flatMap(({ fields }) => fields));
    this.expressions = this.fields.flatMap(({ expressions }) => expressions);
  }

  get parts(): Part[] {
    return this.output ? ["status", ...this.resources] : [...this.resources];
  }

  fieldsOf(part: Part): readonly Field[] {
    return part === "status" ? this.outputFields : part.fields;
  }

  /** A copy that lists only these parts. Its scope still holds every node. */
  narrowedTo(parts: readonly Part[]): this {
    const fields = parts.flatMap((part) => this.fieldsOf(part));
    return copyOf(this, {
      resources: parts.filter((part) => part !== "status"),
      fields,
      expressions: fields.flatMap(({ expressions }) => expressions),
      output: parts.includes("status") ? this.output : undefined,
    });
  }

  resource(id: string): GraphNode | undefined {
    return this.scope.lookup(id);
  }
}
