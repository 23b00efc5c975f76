import type { Range } from "../../text/range";
import { entryAt, headOf, itemsOf, type Node, nearestNode, nodeAt, type Path } from "../../yaml/tree";
import { pluralOf } from "../model/plural";
import type { TypedGraph } from "../model/typed-graph";
import type { Expression, Field, GraphNode } from "../read/node";
import { asData, valueAt } from "../render/data";
import type { ObjectHint } from "./complaints";

/** A resource's id, or else the key of the list of them. */
export function placeOfResource({ source }: TypedGraph, resource: GraphNode | undefined): Range {
  if (resource) return headOf(resource.idNode ?? resource.node);
  const list = source.resources[0]?.node.parent;
  return list ? headOf(list) : (entryAt(source.node, "spec", "resources")?.key ?? headOf(source.node));
}

/** For what concerns the whole graph. */
export const placeOfTitle = ({ source }: TypedGraph): Range => headOf(source.title.node);

export const placeInBody = ({ body, node }: GraphNode, ...path: Path): Range => headOf(nearestNode(body ?? node, path));

/** As far along `path` as the template is written out. */
export function rangeAt(node: Node, rendered: unknown, [step, ...rest]: Path): Range {
  if (typeof step === "string") {
    const entry = entryAt(node, step);
    if (!entry) return headOf(node);
    // An alias's value is written somewhere else, perhaps for another resource.
    return entry.written.start === entry.value.start ? rangeAt(entry.value, asData(rendered)[step], rest) : entry.key;
  }
  // `omit()` drops items, and the rest then stand at other indexes than in the template.
  if (step === undefined || (Array.isArray(rendered) && rendered.length !== itemsOf(node).length)) return headOf(node);
  const item = itemsOf(node)[step];
  return item ? rangeAt(item, valueAt(rendered, [step]), rest) : headOf(node);
}

/** Fields that the API server names otherwise than a template does. */
const WRITTEN_AS: Readonly<Record<string, Path>> = {
  data: ["stringData"],
  clusterIPs: ["clusterIP"],
  storage: ["requests", "storage"],
};

/** The API server's `a.b[0]`, `a[key.with.dots]` or `a[name="x"]` as a path in `object`, as far as that has it. */
export function resolvePath(text: string, object: unknown): { path: Path; whole: boolean } {
  const steps = [...text.matchAll(/\[([^\]]*)\]|[^.[]+/g)].map(([word, inner]) => inner ?? word);
  const path: (string | number)[] = [];
  for (const [at, step] of steps.entries()) {
    const holder = valueAt(object, path);
    // Server-side apply does not bracket a key with dots.
    const candidates = Array.isArray(holder)
      ? [[indexOf(holder, step)]]
      : [[step], Object.hasOwn(WRITTEN_AS, step) ? WRITTEN_AS[step] : undefined, [steps.slice(at).join(".")]];
    const next = candidates.find((each) => each && valueAt(holder, each) !== undefined);
    if (!next) return { path, whole: false };
    path.push(...next);
  }
  return { path, whole: true };
}

function indexOf(list: readonly unknown[], step: string): number {
  const keys = [...step.matchAll(/(\w+)="?([^",]*)/g)];
  if (keys.length === 0) return Number(step);
  // A key that is left out has its default.
  return list.findIndex((item) => keys.every(([, key = "", value]) => String(asData(item)[key] ?? value) === value));
}

const squeezed = (text: string): string => text.replace(/\s+/g, "");

/** Where an expression that kro quotes is written. */
export function writtenAs(fields: readonly Field[], text: string): { field: Field; expression?: Expression }[] {
  const wanted = squeezed(text);
  return fields.flatMap((field) => {
    const expression = field.expressions.find((each) => squeezed(each.text) === wanted);
    return expression || squeezed(field.scalar.value) === wanted ? { field, expression } : [];
  });
}

export const placeOfField = ({ scalar, whole }: Field, expression = whole): Range =>
  expression?.range ?? headOf(scalar);

export function isOfType({ gvk }: Pick<GraphNode, "gvk">, { type }: ObjectHint): boolean {
  if (type === undefined) return true;
  const kind = gvk?.kind.toLowerCase() ?? "";
  return !!gvk && [kind, pluralOf(kind), `${kind}s`, `${kind}es`].includes(type.toLowerCase());
}

export const placeOfIterators = (resource: GraphNode): Range =>
  headOf(resource.iterators[0]?.entry.value ?? nodeAt(resource.node, "forEach") ?? resource.node);
