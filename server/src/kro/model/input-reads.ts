import type { Expr } from "../../cel/ast";
import { selectionPath, walk } from "../../cel/ast";
import { propertyName } from "../../cel/property-names";
import { memo, memoizedPerPart } from "../../text/memo";
import type { Path } from "../../yaml/tree";
import type { Field, GraphNode } from "../read/node";
import { inclusionOf } from "./inclusion";
import { type SpecFields, specFieldsReadBy } from "./references";
import { bindingOf } from "./scope";
import { withDependencies } from "./topology";
import type { TypedGraph } from "./typed-graph";

/** The paths that a tree reads from each root name. A path ends where an index or a call begins. */
const pathsIn = memo((root: Expr): string[][] => {
  const paths: string[][] = [];
  walk(root, (node, parent) => {
    const path = parent?.kind === "select" || parent?.kind === "group" ? undefined : selectionPath(node);
    if (path) paths.push(path.map(propertyName));
  });
  return paths;
});

/** Whether one of the paths leads into the other. */
export const overlap = (a: Path, b: Path): boolean => a.every((step, at) => at >= b.length || step === b[at]);

/** The parts of the instance that these fields are made from, through iterators and other resources too. */
export function inputsOf(graph: TypedGraph, fields: readonly Field[]): Path[] {
  const inputs: Path[] = [];
  const reached = new Set(fields);
  for (const field of reached) {
    for (const [root = "", ...path] of field.expressions.flatMap(({ parsed }) => pathsIn(parsed.root))) {
      const binding = bindingOf(root, field, graph);
      const sources =
        binding?.kind === "resource"
          ? binding.resource.bodyFields.filter((each) => overlap(each.path, path))
          : (field.resource?.iterators ?? []).flatMap((each) => (each.name === root && each.field) || []);
      for (const source of sources) reached.add(source);
      if (binding?.kind === "schema") inputs.push(path);
    }
  }
  return inputs;
}

const specFieldsOf = memoizedPerPart((_: TypedGraph, { expressions }: GraphNode) => specFieldsReadBy(expressions));

export function union(reads: readonly SpecFields[]): SpecFields {
  if (reads.length === 1 && reads[0]) return reads[0];
  const fields = new Set<string>();
  for (const each of reads) {
    if (each === "any") return each;
    for (const field of each) fields.add(field);
  }
  return fields;
}

/** The top-level spec fields that a resource reads, itself or through others. */
export const specFieldsReachedBy = memoizedPerPart(
  (graph: TypedGraph, resource: GraphNode): SpecFields =>
    union([...withDependencies(graph, [resource])].map((each) => specFieldsOf(graph, each))),
);

export function specFieldsInView(graph: TypedGraph): SpecFields {
  const { resources, expressions } = graph.source;
  return union([specFieldsReadBy(expressions), ...resources.map((each) => specFieldsReachedBy(graph, each))]);
}

/** All of the instance that decides whether a resource exists, and what it is. */
export const inputsOfResource = memoizedPerPart((graph: TypedGraph, resource: GraphNode): Path[] => {
  const own = resource.fields.filter(({ position }) => position !== "readyWhen");
  return inputsOf(graph, [...own, ...inclusionOf(graph).conditions(resource)]);
});
