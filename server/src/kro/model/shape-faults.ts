import { memberOf, preservesUnknown, type Schema } from "../../kube/schema/schema";
import { admits, typeWords, violations } from "../../kube/validation/validate";
import { memoized } from "../../text/memo";
import { nearest } from "../../text/words";
import { type Entry, isNull, isText, type Mapping, type Node, nodeAt, type Path } from "../../yaml/tree";
import { COMPUTABLE } from "../read/shape";
import { nodeType } from "./literals";
import type { TypedGraph } from "./typed-graph";

export type ShapeFault = { readonly path: Path; readonly schema: Schema } & (
  | { readonly fault: "unknown-key"; readonly entry: Entry; readonly mapping: Mapping }
  | { readonly fault: "missing-keys"; readonly mapping: Mapping; readonly keys: readonly string[] }
  | { readonly fault: "invalid-value"; readonly node: Node; readonly message: string }
);

/** What the API server refuses in the document itself, under kubectl's strict validation. */
export const shapeFaults: (graph: TypedGraph) => ShapeFault[] = memoized((graph: TypedGraph): ShapeFault[] =>
  graph.original?.release.absentKeys === graph.release.absentKeys &&
  graph.original.release.computedSelectors === graph.release.computedSelectors
    ? shapeFaults(graph.original)
    : faultsIn(graph.source.node, graph.shape),
);

const COUNTERPARTS = [
  ["resources", "nodes"],
  ["externalRef", "ref"],
];

/** What a Graph calls a key of an RGD, or an RGD a key of a Graph. */
export const counterpartOf = ({ name }: Entry, { properties = {} }: Schema): string | undefined =>
  COUNTERPARTS.find((pair) => pair.includes(name))?.find((key) => key in properties);

const isOneExpression = (node: Node): boolean => isText(node) && /^\$\{.*\}$/s.test(node.value);

function faultsIn(root: Node, shape: Schema): ShapeFault[] {
  const faults: ShapeFault[] = [];

  function compare(node: Node, schema: Schema, path: Path): void {
    if (node.kind === "unreadable" || (COMPUTABLE.has(schema) && isOneExpression(node))) return;
    const invalid = (message: string, at: Node = node) =>
      faults.push({ fault: "invalid-value", path, schema, node: at, message });
    if (schema.type && !admits([schema.type], nodeType(node))) {
      invalid(`must be ${typeWords(schema.type)}, not ${typeWords(nodeType(node))}`);
    } else if (node.kind === "scalar") {
      for (const { message } of violations(node.value, schema)) invalid(message);
    } else if (node.kind === "list") {
      if (node.items.length > (schema.maxItems ?? node.items.length))
        invalid(`must have at most ${schema.maxItems} items`);
      if (node.items.length < (schema.minItems ?? 0)) invalid("must not be empty");
      const seen = new Set<unknown>();
      node.items.forEach((item, index) => {
        compare(item, schema.items ?? {}, [...path, index]);
        if (item.kind !== "scalar" || schema["x-kubernetes-list-type"] !== "set") return;
        if (seen.has(item.value)) invalid("repeats an item", item);
        seen.add(item.value);
      });
    } else if (!preservesUnknown(schema)) compareEntries(node, schema, path);
  }

  function compareEntries(mapping: Mapping, schema: Schema, path: Path): void {
    const misspelt: (string | undefined)[] = [];
    for (const entry of mapping.entries.values()) {
      const member = memberOf(schema, entry.name);
      if (!member && schema.properties) {
        misspelt.push(counterpartOf(entry, schema) ?? nearest(entry.name, Object.keys(schema.properties)));
        faults.push({ fault: "unknown-key", path, schema, entry, mapping });
      } else if (member && !isNull(entry.value)) compare(entry.value, member, [...path, entry.name]);
    }
    const keys = (schema.required ?? []).filter((key) => !isSet(mapping, key) && !misspelt.includes(key));
    if (keys.length > 0 && !mapping.damaged) faults.push({ fault: "missing-keys", path, schema, mapping, keys });
  }

  compare(root, shape, []);
  return faults;
}

/** The API server drops a key whose value is null. */
export function isSet(mapping: Node | undefined, key: string): boolean {
  const value = nodeAt(mapping, key);
  return value !== undefined && !isNull(value);
}
