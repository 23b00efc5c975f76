import { DYN, type StructType, type Type } from "../../cel/types";
import type { Catalog } from "../../kube/schema/catalog";
import { objectTypeOf } from "../../kube/schema/cel-types";
import type { Schema } from "../../kube/schema/schema";
import { cached, memoized } from "../../text/memo";
import { itemsOf, type Node, nodeAt } from "../../yaml/tree";
import type { Field, GraphNode } from "../read/node";
import { graphShape } from "../read/shape";
import { stampedBy } from "../read/stamped";
import { type StandaloneGraph, stampsGraph } from "../read/standalone";
import { FIRST_WITH_GRAPHS, type Kro, kroOf, type Release } from "../releases";
import { defSchema } from "./def-schema";
import type { Binding } from "./scope";
import { TypedGraph } from "./typed-graph";

/** The kro that judges a Graph: the given one, unless that has no such kind. */
export const kroForGraphs = (kro: Kro): Kro =>
  kro.release.graphKind
    ? kro
    : { ...kroOf(FIRST_WITH_GRAPHS.version, kro.source, kro.gates), gatesKnown: kro.gatesKnown };

export const isStandalone = (graph: TypedGraph): graph is TypedStandaloneGraph => graph instanceof TypedStandaloneGraph;

/** The Graphs that a graph's templates stamp out. */
export const stampedGraphs = memoized(({ source, kro, catalog }: TypedGraph): ReadonlyMap<GraphNode, TypedGraph> => {
  const typed = (node: GraphNode) => new TypedStandaloneGraph(stampedBy(node, source), kroForGraphs(kro), catalog);
  return new Map(source.resources.filter(stampsGraph).map((node) => [node, typed(node)]));
});

/** A typed `Graph`. To kro, whatever is read from another scope is `dyn`. */
export class TypedStandaloneGraph extends TypedGraph {
  readonly roots = [];
  readonly spec = undefined;
  private twin: TypedStandaloneGraph | undefined;

  constructor(
    override readonly source: StandaloneGraph,
    kro: Kro,
    catalog: Catalog,
    private readonly typesAcrossScopes = false,
  ) {
    super(
      source,
      kro,
      catalog,
      undefined,
      kro.release.libraries.filter((name) => name !== "runtime"),
    );
  }

  readonly under = cached(
    (release: Release): TypedStandaloneGraph =>
      release === this.release || !release.graphKind
        ? this
        : new TypedStandaloneGraph(this.source, { ...this.kro, release }, this.catalog),
  );

  override get fullyTyped(): TypedGraph {
    const { whole } = this;
    if (whole.typesAcrossScopes || !whole.source.resources.some(({ parent }) => parent)) return whole;
    whole.twin ??= new TypedStandaloneGraph(whole.source, this.kro, this.catalog, true);
    return whole.twin;
  }

  get shape(): Schema {
    return graphShape(this.release);
  }

  declarationOf = (): undefined => undefined;

  inputPath = (): undefined => undefined;

  private readonly defSchemaOf = cached(({ body }: GraphNode) => defSchema(body));

  override objectType(resource: GraphNode, name: string): Type {
    if (resource.role === "def") return objectTypeOf(this.defSchemaOf(resource), name);
    if (resource.role === "graph") return this.typesAcrossScopes ? this.nestedType(resource) : DYN;
    return resource.computed ? DYN : super.objectType(resource, name);
  }

  private nestedType({ path, children }: GraphNode): StructType {
    const readable = children.filter(({ role, idNode }) => role !== "patch" && idNode);
    return {
      kind: "struct",
      name: path,
      open: children.some(({ idNode }) => !idNode),
      field: (name) => {
        const child = readable.find(({ id }) => id === name);
        return child && this.resourceType(child);
      },
      fieldNames: () => readable.map(({ id }) => id),
    };
  }

  protected override typeOf(binding: Binding, field: Field): Type {
    const isCaptured = binding.kind === "resource" && binding.resource.parent !== field.resource?.parent;
    const isUntyped = binding.kind === "resource" && binding.resource.computed;
    return (isCaptured && !this.typesAcrossScopes) || isUntyped ? DYN : super.typeOf(binding, field);
  }

  /** In a stamped Graph, the parent may compute an id, or whole nodes. */
  override mayBeLost(name: string): boolean {
    const isComputed = (node: Node | undefined) => node?.kind === "unreadable";
    const { node, resources } = this.whole.source;
    const lists = [nodeAt(node, "spec", "nodes"), ...resources.map((each) => nodeAt(each.node, "graph", "nodes"))];
    const hidesName = (item: Node) =>
      [item, nodeAt(item, "id"), nodeAt(item, "forEach"), ...itemsOf(nodeAt(item, "forEach"))].some(isComputed);
    return super.mayBeLost(name) || lists.flatMap(itemsOf).some(hidesName);
  }
}
