import { DYN } from "../../cel/types";
import { celType } from "../../kube/schema/cel-types";
import { memberOf, preservesUnknown, type Schema } from "../../kube/schema/schema";
import { admits, jsonType } from "../../kube/validation/validate";
import { memoized, memoizedPerPart } from "../../text/memo";
import type { Entry, Mapping, Node, Path } from "../../yaml/tree";
import type { GraphNode } from "../read/node";
import { misfit } from "./fit";
import type { TypedGraph } from "./typed-graph";

export type LiteralFault = { readonly resource: GraphNode; readonly path: Path } & (
  | { readonly fault: "unknown-field"; readonly entry: Entry; readonly mapping: Mapping; readonly schema: Schema }
  | { readonly fault: "wrong-type"; readonly node: Node; readonly actual: string; readonly expected: readonly string[] }
);

export const isCrd = ({ gvk }: GraphNode): boolean =>
  gvk?.group === "apiextensions.k8s.io" && gvk.kind === "CustomResourceDefinition";

/** Where the templates, as written, depart from their kinds' schemas. kro reads no external reference or CRD so. */
export const literalFaults = memoized((graph: TypedGraph): LiteralFault[] =>
  graph.source.resources.flatMap((resource) => literalFaultsOf(graph, resource)),
);

const literalFaultsOf = (graph: TypedGraph, resource: GraphNode): LiteralFault[] =>
  faultsOf(graph.original ?? graph, resource);

const faultsOf = memoizedPerPart((graph: TypedGraph, resource: GraphNode): LiteralFault[] => {
  const schema = graph.definitionOf(resource)?.schema;
  return schema && resource.body && !resource.external && !isCrd(resource)
    ? compare(resource, resource.body, schema)
    : [];
});

/** The literals of a wrong type, about which nothing more is to be said. */
export const refusedLiterals = memoized((graph: TypedGraph) => mistypedIn(literalFaults(graph)));

export const refusedLiteralsOf = (graph: TypedGraph, resource: GraphNode) =>
  mistypedIn(literalFaultsOf(graph, resource));

const mistypedIn = (faults: readonly LiteralFault[]): Set<Node> =>
  new Set(faults.flatMap((fault) => (fault.fault === "wrong-type" ? fault.node : [])));

/** Whether a value of the template would be right under a key that has this schema. */
export function wouldFit(graph: TypedGraph, resource: GraphNode, value: Node, schema: Schema): boolean {
  const field = resource.bodyFields.find(({ scalar }) => scalar === value);
  const result = field && graph.valueOf(field);
  const expected = celType(schema, "") ?? DYN;
  return compare(resource, value, schema).length === 0 && !(result && misfit(result, expected, !resource.collection));
}

function compare(resource: GraphNode, start: Node, root: Schema): LiteralFault[] {
  const faults: LiteralFault[] = [];
  const expressions = new Set<Node>(resource.bodyFields.filter(({ whole }) => whole).map(({ scalar }) => scalar));
  const path: (string | number)[] = [];
  const descend = (node: Node, schema: Schema, step?: string | number): void => {
    if (node.kind === "unreadable" || preservesUnknown(schema)) return;
    const actual = nodeType(node);
    const fits = actual === schema.type && !schema.oneOf && !schema.anyOf;
    if (node.kind === "scalar" && (fits || expressions.has(node))) return;
    if (step !== undefined) path.push(step);
    const expected = (fits && !schema["x-kubernetes-int-or-string"]) || actual === "null" ? [] : literalTypes(schema);
    if (expected.length > 0 && !admits(expected, actual)) {
      faults.push({ fault: "wrong-type", resource, path: [...path], node, actual, expected });
    } else if (node.kind === "list") {
      node.items.forEach((item, index) => {
        if (schema.items) descend(item, schema.items, index);
      });
    } else if (node.kind === "map") {
      node.entries.forEach((entry) => {
        const member = memberOf(schema, entry.name);
        if (member) descend(entry.value, member, entry.name);
        else if (!schema.incomplete && schema.additionalProperties !== true) {
          faults.push({ fault: "unknown-field", resource, path: [...path], entry, mapping: node, schema });
        }
      });
    }
    if (step !== undefined) path.pop();
  };
  descend(start, root);
  return faults;
}

export function nodeType(node: Exclude<Node, { kind: "unreadable" }>): string {
  return node.kind === "scalar" ? jsonType(node.value) : node.kind === "list" ? "array" : "object";
}

/** To kro a `oneOf` or an `anyOf` allows the type of any branch, and outranks the schema's own type. */
function literalTypes(schema: Schema): string[] {
  if (schema["x-kubernetes-int-or-string"]) return ["string", "integer"];
  for (const branches of [schema.oneOf, schema.anyOf]) {
    const types = branches?.flatMap(({ type, required, not }) => [
      ...(required?.length || not ? ["object"] : []),
      ...(type ? [type] : []),
    ]);
    if (types?.length) return [...new Set(types)];
  }
  return schema.type ? [schema.type] : [];
}
