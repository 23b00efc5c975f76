import { type Expr, type Ident, selectionPath, stringConstant } from "../../cel/ast";
import { isSelectorKeyAt, labelUseAt } from "../../kube/ownership/labels";
import { replace } from "../../text/edit";
import type { Place } from "../../text/finding";
import { memoized, memoizedPerPart } from "../../text/memo";
import { removeEntry, setValue } from "../../yaml/edits";
import {
  asMapping,
  entriesOf,
  headOf,
  isText,
  type Mapping,
  nodeAt,
  type Text,
  textAt,
  toPlain,
  visit,
} from "../../yaml/tree";
import type { Expression } from "../read/expression";
import type { GraphNode } from "../read/model";
import type { LabelCopy, LabelKey, LabelMap, Reference, Resource, Topology, Written } from "../topology/model";
import { namesSeenByKro } from "./references";
import { bindingOf, inScope } from "./scope";
import type { TypedRgd } from "./typed";

/** Only what a rule or a feature asks for is worked out. */
export const topologyOf = memoized((rgd: TypedRgd): Topology => {
  const { node, schema, gvk, resources } = rgd.source;
  let all: Resource[] | undefined;
  return {
    name: gvk?.kind ?? "",
    place: { range: headOf(nodeAt(schema, "kind") ?? node) },
    get resources() {
      all ??= resources.map((resource) => describe(rgd, resource));
      return all;
    },
  };
});

const written = (text: Text): Written => ({ place: { range: text }, rewrite: (value) => setValue(text, value) });

const describe = memoizedPerPart((rgd: TypedRgd, resource: GraphNode): Resource => {
  const { id, gvk, body, external, collection } = resource;
  const [apiVersion, kind] = [textAt(body, "apiVersion"), textAt(body, "kind")];
  let labels: LabelMap[] | undefined;
  return {
    id,
    place: { range: headOf(resource.idNode ?? resource.node) },
    role: external ? "external" : "owned",
    collection,
    kind: gvk && apiVersion && kind && { gvk, apiVersion: written(apiVersion), kind: written(kind) },
    get labels() {
      labels ??= body && !external ? labelMaps(rgd, resource, body) : [];
      return labels;
    },
    get references() {
      return referencesOf(rgd, resource);
    },
    conditions: resource.includeWhen.map(({ whole, scalar }) => ({
      text: whole?.text.trim() ?? scalar.value,
      place: { range: scalar },
    })),
  };
});

/** Its place is seldom asked for, and in a folded scalar it is slow to find. */
class NamedIn implements Reference {
  readonly target: string;

  constructor(
    private readonly expression: Expression,
    private readonly ident: Ident,
  ) {
    this.target = ident.name;
  }

  get place(): Place {
    return { range: this.expression.rangeOf(this.ident) };
  }
}

export const referencesOf = memoizedPerPart((rgd: TypedRgd, resource: GraphNode): Reference[] => {
  const found: Reference[] = [];
  for (const field of resource.fields) {
    for (const expression of field.position === "readyWhen" ? [] : field.expressions) {
      for (const ident of expression.wellFormed ? namesSeenByKro(rgd, expression) : []) {
        const binding = bindingOf(ident.name, field, rgd.source);
        const isEdge = binding?.kind === "resource" && inScope(binding, field, rgd.release);
        // Which of two resources a repeated id means cannot be told.
        if (!isEdge || rgd.source.repeatedIds.has(ident.name)) continue;
        found.push(new NamedIn(expression, ident));
      }
    }
  }
  return found;
});

/** These resources, and then all that they wait for, at any remove. */
export function withDependencies(rgd: TypedRgd, resources: readonly GraphNode[]): Set<GraphNode> {
  const reached = new Set(resources);
  for (const each of reached) for (const target of dependenciesOf(rgd, each)) reached.add(target);
  return reached;
}

const dependenciesOf = memoizedPerPart((rgd: TypedRgd, resource: GraphNode): GraphNode[] => [
  ...new Set(referencesOf(rgd, resource).flatMap(({ target }) => rgd.source.resource(target) ?? [])),
]);

function labelMaps(rgd: TypedRgd, resource: GraphNode, body: Mapping): LabelMap[] {
  const maps: LabelMap[] = [];
  visit(body, (node, path) => {
    if (isText(node) && isSelectorKeyAt(path)) {
      maps.push({ use: "selector", keys: [{ name: node.value, computed: false, ...written(node) }], copies: [] });
    }
    const use = labelUseAt(resource.gvk, path);
    if (!use) return;
    const expression = isText(node) ? resource.bodyFields.find(({ scalar }) => scalar === node)?.whole : undefined;
    if (node.kind === "map") maps.push({ use, keys: writtenKeys(node), copies: [] });
    else if (expression?.wellFormed) {
      const parts = mergedParts(expression.parsed.root);
      maps.push({
        use,
        keys: parts.flatMap((part) => computedKeys(expression, part)),
        copies: parts.flatMap((part) => copyOf(rgd, expression, part, use === "selector") ?? []),
      });
    }
  });
  return maps;
}

function writtenKeys(mapping: Mapping): LabelKey[] {
  return entriesOf(mapping).map((entry) => ({
    name: entry.name,
    computed: false,
    place: { range: entry.key },
    rewrite: (name) => setValue(entry.key, name),
    remove: () => removeEntry(mapping, entry),
  }));
}

const PASS_THROUGH = new Set(["merge", "deepMerge", "orValue", "or", "value", "dyn"]);

/** The maps whose keys all end up in an expression's result. */
function mergedParts(node: Expr): Expr[] {
  if (node.kind === "group") return mergedParts(node.inner);
  if (node.kind === "conditional") return [node.whenTrue, node.whenFalse].flatMap(mergedParts);
  if (node.kind !== "call" || !PASS_THROUGH.has(node.name.text)) return [node];
  return [...(node.target ? [node.target] : []), ...node.args].flatMap(mergedParts);
}

function computedKeys(expression: Expression, part: Expr): LabelKey[] {
  if (part.kind !== "map") return [];
  return part.entries.flatMap(({ key }, index) => {
    const name = stringConstant(key);
    if (name === undefined) return [];
    const [before, own, after] = [part.entries[index - 1], part.entries[index], part.entries[index + 1]];
    const removed = after
      ? { start: key.start, end: after.key.start }
      : { start: before?.value.end ?? part.start + 1, end: part.end - 1 };
    const plain = !own?.optional && !after?.optional;
    return {
      name,
      computed: true,
      place: { range: expression.rangeOf(key) },
      remove: () => (plain ? expression.edit(replace(removed, "")) : undefined),
    };
  });
}

function copyOf(rgd: TypedRgd, expression: Expression, part: Expr, forSelector: boolean): LabelCopy | undefined {
  const [from = "", ...path] = selectionPath(part) ?? [];
  const binding = bindingOf(from, expression.field, rgd.source);
  const source = binding?.kind === "resource" && !binding.resource.external ? binding.resource : undefined;
  if (path.join(".") !== "metadata.labels" || !(source || binding?.kind === "schema")) return undefined;
  const podLabels = forSelector ? nodeAt(source?.body, "spec", "template", "metadata", "labels") : undefined;
  const authored = asMapping(podLabels ?? nodeAt(source?.body, "metadata", "labels"));
  const inlinable = authored && part === expression.parsed.root;
  return {
    from,
    place: { range: expression.rangeOf(part) },
    inline: () =>
      inlinable ? [replace(trimmed(expression.field.scalar), JSON.stringify(toPlain(authored)))] : undefined,
  };
}

/** A block scalar's range takes in the line break after it, which must stay. */
const trimmed = ({ source, start, end }: Text) => ({ start, end: start + source.slice(start, end).trimEnd().length });
