import { memberOf, preservesUnknown, type Schema } from "../kube/schema";
import { admits, typeWords, violations } from "../kube/validate";
import { fact } from "../text/memo";
import { nearest } from "../text/words";
import { type Entry, entriesOf, isNull, type Mapping, type Node, nodeAt, type Path } from "../yaml/tree";
import { nodeType } from "./literals";
import { rgdShape } from "./shape";
import type { TypedRgd } from "./typed";

export type ShapeFault = { readonly path: Path; readonly schema: Schema } & (
  | { readonly fault: "unknown-key"; readonly entry: Entry; readonly mapping: Mapping }
  | { readonly fault: "missing-keys"; readonly mapping: Mapping; readonly keys: readonly string[] }
  | { readonly fault: "invalid-value"; readonly node: Node; readonly message: string }
);

/** What the API server refuses in the RGD itself, under kubectl's strict validation. */
export const shapeFaults: (rgd: TypedRgd) => ShapeFault[] = fact(
  ({ source, focus, release, original }: TypedRgd): ShapeFault[] => {
    if (original?.release.absentKeys === release.absentKeys) return shapeFaults(original);
    const passedOver = new Set<Node>(source.resources.map(({ node }) => node));
    for (const { node } of focus.resources) passedOver.delete(node);
    return [...compare(source.node, rgdShape(release), [], passedOver)];
  },
);

function* compare(node: Node, schema: Schema, path: Path, passedOver: ReadonlySet<Node>): Generator<ShapeFault> {
  if (node.kind === "unreadable" || passedOver.has(node)) return;
  const invalid = (message: string, at: Node = node): ShapeFault => ({
    fault: "invalid-value",
    path,
    schema,
    node: at,
    message,
  });
  if (schema.type && !admits([schema.type], nodeType(node))) {
    yield invalid(`must be ${typeWords(schema.type)}, not ${typeWords(nodeType(node))}`);
  } else if (node.kind === "scalar") {
    for (const { message } of violations(node.value, schema)) yield invalid(message);
  } else if (node.kind === "list") {
    if (node.items.length > (schema.maxItems ?? node.items.length))
      yield invalid(`must have at most ${schema.maxItems} items`);
    const seen = new Set<unknown>();
    for (const [index, item] of node.items.entries()) {
      yield* compare(item, schema.items ?? {}, [...path, index], passedOver);
      if (item.kind !== "scalar" || schema["x-kubernetes-list-type"] !== "set") continue;
      if (seen.has(item.value)) yield invalid("repeats an item", item);
      seen.add(item.value);
    }
  } else if (!preservesUnknown(schema)) yield* compareEntries(node, schema, path, passedOver);
}

function* compareEntries(
  mapping: Mapping,
  schema: Schema,
  path: Path,
  passedOver: ReadonlySet<Node>,
): Generator<ShapeFault> {
  const slips = new Set<string | undefined>();
  for (const entry of entriesOf(mapping)) {
    const member = memberOf(schema, entry.name);
    if (!member && schema.properties) {
      slips.add(nearest(entry.name, Object.keys(schema.properties)));
      yield { fault: "unknown-key", path, schema, entry, mapping };
    } else if (member && !isNull(entry.value)) yield* compare(entry.value, member, [...path, entry.name], passedOver);
  }
  const keys = (schema.required ?? []).filter((key) => !isSet(mapping, key) && !slips.has(key));
  if (keys.length > 0 && !mapping.damaged) yield { fault: "missing-keys", path, schema, mapping, keys };
}

/** The API server drops a key whose value is null. */
export function isSet(mapping: Node | undefined, key: string): boolean {
  const value = nodeAt(mapping, key);
  return value !== undefined && !isNull(value);
}
