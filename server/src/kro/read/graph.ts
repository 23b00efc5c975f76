import { copyOf } from "../../text/copy";
import type { Range } from "../../text/range";
import type { YamlFile } from "../../yaml/parse";
import type { Mapping, Node } from "../../yaml/tree";
import type { Grammar } from "./grammar";
import { type Expression, type Field, type GraphNode, nodesIn } from "./node";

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
  /** Those of nested graphs too, each after the node that holds it. */
  readonly resources: readonly GraphNode[];
  /** The outermost. */
  readonly scope: Scope;
  private readonly nestedScopes = new Map<GraphNode | undefined, Scope>();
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
    readonly grammar: Grammar,
  ) {
    const outermost = nodesIn(nodes, grammar);
    this.resources = outermost.flatMap(({ withNested }) => withNested);
    this.scope = new Scope(outermost);
    for (const each of this.resources) {
      if (each.role === "graph") this.nestedScopes.set(each, new Scope(each.children, this.scopeOf(each)));
    }
    this.fields = outputFields.concat(this.resources.flatMap(({ fields }) => fields));
    this.expressions = this.fields.flatMap(({ expressions }) => expressions);
  }

  /** Whether it was worked out from a composition, and stands in no file. */
  readonly emitted: boolean = false;
  /** What a composition's RGD may lack altogether, in sentences. */
  readonly gaps: readonly string[] = [];

  /** For a composition's RGD, the text of each script that it was worked out from, by path. */
  readonly scripts: ReadonlyMap<string, string> | undefined;

  /** Where the author wrote a part of it. `path` is the file that defines it. */
  placeOf(range: Range, path: string): { readonly path: string; readonly range: Range } {
    return { path, range };
  }

  /** In a composition's RGD, why the value that this name stands for could not be worked out. */
  whyUnknown(_name: string): string | undefined {
    return undefined;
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

  /** The nodes that this one's expressions can name. */
  scopeOf(resource: GraphNode | undefined): Scope {
    return this.nestedScopes.get(resource?.parent) ?? this.scope;
  }

  /** The node with this `path`. A name in an expression is looked up in `scopeOf` instead. */
  resource(path: string): GraphNode | undefined {
    const outermost = this.scope.lookup(path);
    if (outermost || this.nestedScopes.size === 0) return outermost;
    const [first = "", ...rest] = path.split(".");
    return rest.reduce((node, id) => node?.children.find((child) => child.id === id), this.scope.lookup(first));
  }
}
