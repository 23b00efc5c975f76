import { memberOf, propertyOf, type Schema } from "../../kube/schema/schema";
import { nearest } from "../../text/words";
import { entriesOf, isNull, type Node, nodeAt, type Path } from "../../yaml/tree";
import { isSet } from "./shape-faults";

/** A value in a template or an instance, with the schema that the API server holds it to. */
export class WrittenValue {
  constructor(
    readonly node: Node,
    readonly schema: Schema,
    private readonly holder?: WrittenValue,
    private readonly step?: string | number,
  ) {}

  /** Worked out when asked for, which is seldom unless there is something to report. */
  get path(): Path {
    return this.holder && this.step !== undefined ? [...this.holder.path, this.step] : [];
  }
}

/** Parents first. An object's own `status` is left out, as the API server drops it. */
export function writtenValues(object: Node, root: Schema): WrittenValue[] {
  const values: WrittenValue[] = [];
  const descend = (node: Node, schema: Schema | undefined, holder?: WrittenValue, step?: string | number): void => {
    if (!schema || node.kind === "unreadable" || (step === "status" && holder?.node === object)) return;
    // A null field is dropped too, but a null item is not.
    if (isNull(node) && typeof step !== "number") return;
    const written = new WrittenValue(node, schema, holder, step);
    values.push(written);
    if (node.kind === "list") node.items.forEach((item, at) => void descend(item, schema.items, written, at));
    if (node.kind === "map")
      node.entries.forEach(({ value }, name) => void descend(value, memberOf(schema, name), written, name));
  };
  descend(object, root);
  return values;
}

/** Whether a key is absent, and not merely misspelt, which is reported as that. */
export function lacks({ node, schema }: WrittenValue, key: string): boolean {
  if (node.kind !== "map" || node.damaged || isSet(node, key)) return false;
  return !entriesOf(node).some(({ name }) => !memberOf(schema, name) && nearest(name, [key]));
}

export const requiredButAbsent = (value: WrittenValue): string[] =>
  value.schema.required?.filter((key) => lacks(value, key)) ?? [];

export const defaultOf = (schema: Schema, key: string): unknown => propertyOf(schema, key)?.default;

export interface Repeat {
  /** The scalar of each item that identifies it, or the item itself. */
  readonly node: Node;
  readonly first: Node;
  /** Empty for a set. */
  readonly keys: readonly string[];
}

/** The items of a set or a keyed list that an earlier item has the identity of. Equal text gives an equal value. */
export function repeatsIn({ node, schema }: WrittenValue): Repeat[] {
  const type = schema["x-kubernetes-list-type"];
  const keys = type === "map" ? (schema["x-kubernetes-list-map-keys"] ?? []) : [];
  if (node.kind !== "list" || node.items.length < 2 || (type !== "set" && keys.length === 0)) return [];
  const seen = new Map<string, Node>();
  return node.items.flatMap((item) => {
    const parts = type === "set" ? [item] : keys.map((key) => nodeAt(item, key));
    const values = parts.map((part, at) =>
      part?.kind === "scalar" ? part.value : part ? undefined : defaultOf(schema.items ?? {}, keys[at] ?? ""),
    );
    const marked = parts.find(Boolean);
    if (!marked || values.includes(undefined) || values.some(mayVanish)) return [];
    const identity = JSON.stringify(values);
    const first = seen.get(identity);
    if (!first) seen.set(identity, marked);
    return first ? { node: marked, first, keys } : [];
  });
}

const mayVanish = (value: unknown): boolean => typeof value === "string" && value.includes("omit()");
