import { memberOf, type Schema } from "../../kube/schema/schema";
import { judgedSchema, type Refusal, refusalsOf } from "../../kube/validation/object";
import { Computed, PartialText, UNKNOWN_VALUE } from "../../kube/validation/unknown";
import { memoizedPerPart } from "../../text/memo";
import { nearest } from "../../text/words";
import { entryAt, isText, type Node, type Path, type Scalar } from "../../yaml/tree";
import { UNKNOWN_NAME } from "../read/emitted";
import type { Field, GraphNode } from "../read/node";
import { refusedLiteralsOf } from "./literals";
import type { TypedGraph } from "./typed-graph";
import { MARKER } from "./typekro-leftovers";

/** A tree as the validator takes it. The field that a misspelt key was meant for is unknown, and so not missing. */
export function writtenValue(node: Node, schema: Schema | undefined, read: (node: Node) => unknown): unknown {
  const value = read(node);
  if (value !== undefined) return value;
  if (node.kind === "scalar") return node.value;
  if (node.kind === "list") return node.items.map((item) => writtenValue(item, schema?.items, read));
  if (node.kind === "unreadable") return UNKNOWN_VALUE;
  const map: Record<string, unknown> = Object.create(null);
  const declared = () => Object.keys(schema?.properties ?? {}).filter((key) => !node.entries.has(key));
  if (node.damaged && !schema?.properties) return UNKNOWN_VALUE;
  if (node.damaged) for (const key of declared()) map[key] = UNKNOWN_VALUE;
  for (const { name, value: member } of node.entries.values()) {
    const inner = schema && memberOf(schema, name);
    map[name] = writtenValue(member, inner, read);
    const meant = inner ? undefined : nearest(name, declared());
    if (meant) map[meant] = UNKNOWN_VALUE;
  }
  return map;
}

/** The node at `path`, or else the last that is written on the way to it. `key` is there only if the node is. */
export function writtenAt(root: Node, path: Path): { node: Node; key?: Scalar; exact: boolean } {
  let [node, key]: [Node, Scalar | undefined] = [root, undefined];
  for (const step of path) {
    const entry = entryAt(node, String(step));
    const next: Node | undefined = node.kind === "list" ? node.items[Number(step)] : entry?.value;
    if (!next) return { node, exact: false };
    [node, key] = [next, entry?.key];
  }
  return { node, key, exact: true };
}

/** Text that nothing will replace before it is sent, and that no other rule explains. */
const isFinal = (text: string): boolean => !/\$\{|\{\{/.test(text) && !MARKER.test(text);

function fieldValue({ scalar, expressions, whole, padded }: Field): unknown {
  if (padded || expressions.some(({ text, wellFormed }) => !wellFormed || text.includes("omit("))) return UNKNOWN_VALUE;
  if (whole) return UNKNOWN_NAME.test(whole.text) ? UNKNOWN_VALUE : new Computed(whole.text);
  const starts = [0, ...expressions.map(({ outer }) => outer.end)];
  const pieces = starts.map((start, at) => scalar.value.slice(start, expressions[at]?.outer.start));
  // With no text between them, the parts may be lists or numbers.
  if (!pieces.some(Boolean) || !pieces.every(isFinal) || expressions.length === 0) return UNKNOWN_VALUE;
  return new PartialText(
    pieces,
    expressions.map(({ text }) => text),
  );
}

/** A patch is part of an object, so only a wrong value is certain to be wrong in the whole. */
export const holdsFor = ({ role }: GraphNode, { cause, others }: Refusal): boolean =>
  role !== "patch" || cause === "unknown-field" || cause === "type" || (cause === "value" && !others?.length);

/** What the API server refuses in a template whatever its expressions yield. What kro itself refuses is left out. */
export const writtenRefusals = memoizedPerPart((graph: TypedGraph, resource: GraphNode): Refusal[] => {
  const { body, gvk } = resource;
  if (!body || !gvk || resource.external) return [];
  const schema = graph.definitionOf(resource)?.schema;
  const fields = new Map<Node, Field>(resource.bodyFields.map((field) => [field.scalar, field]));
  const mistyped = refusedLiteralsOf(graph, resource);
  const object = writtenValue(body, judgedSchema(gvk, schema), (node) => {
    if (mistyped.has(node)) return UNKNOWN_VALUE;
    const field = fields.get(node);
    if (field) return fieldValue(field);
    return isText(node) && !isFinal(node.value) ? UNKNOWN_VALUE : undefined;
  });
  return refusalsOf(object, gvk, schema)
    .filter((refusal) => holdsFor(resource, refusal))
    .filter(
      ({ cause, path, missing }) =>
        cause !== "unknown-field" &&
        !(path.length === 0 && missing?.includes("metadata")) &&
        path.every((step) => isFinal(String(step))),
    );
});
