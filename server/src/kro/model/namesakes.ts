import { textAt } from "../../yaml/tree";
import type { GraphNode } from "../read/node";
import { inputsOf } from "./input-reads";
import type { TypedGraph } from "./typed-graph";

interface Named {
  readonly resource: GraphNode;
  /** The text before the first expression of the name, and after the last. */
  readonly prefix: string;
  readonly suffix: string;
}

const mayEqual = (a: Named, b: Named): boolean =>
  (a.prefix.startsWith(b.prefix) || b.prefix.startsWith(a.prefix)) &&
  (a.suffix.endsWith(b.suffix) || b.suffix.endsWith(a.suffix));

/** For each kind, the resources that an instance's spec alone may give the same name and namespace. */
export function possibleNamesakes(graph: TypedGraph): GraphNode[][] {
  const byKind = new Map<string, Named[]>();
  for (const resource of graph.source.resources) {
    const { gvk, body, external, bodyFields } = resource;
    const name = textAt(body, "metadata", "name");
    if (!gvk || !name || external || name.value.includes("schema.metadata")) continue;
    const inherits = graph.source.namespaced && !textAt(body, "metadata", "namespace");
    if (inherits && graph.definitionOf(resource)?.namespaced !== false) continue;
    const field = bodyFields.find(({ scalar }) => scalar === name);
    if (field && inputsOf(graph, [field]).some(([section]) => section === "metadata")) continue;
    const prefix = name.value.slice(0, field?.expressions[0]?.outer.start);
    const suffix = name.value.slice(field?.expressions.at(-1)?.outer.end);
    const named = byKind.get(`${gvk.group} ${gvk.kind}`) ?? [];
    named.push({ resource, prefix, suffix });
    byKind.set(`${gvk.group} ${gvk.kind}`, named);
  }
  return [...byKind.values()]
    .map((named) => named.filter((a) => named.some((b) => a !== b && mayEqual(a, b))).map(({ resource }) => resource))
    .filter(({ length }) => length > 0);
}
