import type { Type } from "../../cel/types";
import type { SourceGraph } from "../read/graph";
import type { Field, GraphNode } from "../read/node";
import type { Release } from "../releases";

/** A name that the kind of document supplies. */
export interface Root {
  /** The name itself. */
  readonly kind: "schema" | "runtime";
  /** Whether it wins over a node that wrongly has this id. */
  readonly hidesIds: boolean;
  visibleIn(field: Field, release: Release): boolean;
  type(): Type;
}

interface Names {
  readonly source: SourceGraph;
  readonly roots: readonly Root[];
  readonly release: Release;
}

/** What a root name in an expression stands for. */
export type Binding =
  | Root
  | { readonly kind: "resource" | "each"; readonly resource: GraphNode }
  | { readonly kind: "iterator"; readonly resource: GraphNode; readonly name: string };

export const isCondition = (field: Field, release: Release): boolean =>
  release.customConditions && field.position === "status" && field.path[0] === "conditions";

/** What the name means anywhere in the field's resource or graph, whether or not the field may use it. */
export function bindingOf(name: string, field: Field, { source, roots }: Names): Binding | undefined {
  const { resource } = field;
  const named = source.scopeOf(resource).lookup(name);
  if (resource?.iterators.some((iterator) => iterator.name === name) && !(named && field.position !== "template")) {
    return { kind: "iterator", resource, name };
  }
  const root = roots.find(({ kind }) => kind === name);
  if (root && (root.hidesIds || !named)) return root;
  if (named) return { kind: "resource", resource: resource?.id === name ? resource : named };
  return name === "each" && resource ? { kind: name, resource } : undefined;
}

/** A resource that names itself in its own template is in scope, and is refused as a cycle. */
export function inScope(binding: Binding, field: Field, release: Release): boolean {
  const { position, resource } = field;
  if (binding.kind === "resource" && binding.resource.role === "patch") return false;
  if (position === "readyWhen") {
    // A Graph keeps the node's id in scope, and adds `each` for every list.
    if (resource && !resource.grammar.awaitsReadiness) {
      const isOwn = binding.kind === "resource" || (binding.kind === "each" && resource.collection);
      return isOwn && binding.resource === resource;
    }
    const own = resource?.iterators.length && !resource.external ? "each" : "resource";
    return binding.kind === own && binding.resource === resource;
  }
  switch (binding.kind) {
    case "resource":
      return position !== "includeWhen" || release.includeWhenReadsResources;
    case "iterator":
      return position === "template";
    case "each":
      return false;
    default:
      return binding.visibleIn(field, release);
  }
}

export function namesInScope(field: Field, graph: Names): string[] {
  const roots = (first: boolean) => graph.roots.filter(({ hidesIds }) => hidesIds === first).map(({ kind }) => kind);
  const iterators = field.resource?.iterators.map(({ name }) => name) ?? [];
  const names = new Set([
    ...roots(true),
    ...iterators,
    ...graph.source.scopeOf(field.resource).ids,
    "each",
    ...roots(false),
  ]);
  if (field.resource && field.position !== "readyWhen") names.delete(field.resource.id);
  return [...names].filter((name) => {
    const binding = name && bindingOf(name, field, graph);
    return binding && inScope(binding, field, graph.release);
  });
}
