import { type Expr, type Ident, selectionPath, stringConstant } from "../../cel/ast";
import { isSelectorKeyAt, labelUseAt } from "../../kube/ownership/labels";
import { replace } from "../../text/edit";
import type { Place } from "../../text/finding";
import { unsafeFix } from "../../text/finding";
import { memoized, memoizedPerPart } from "../../text/memo";
import { code } from "../../text/words";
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
import type { Expression, GraphNode } from "../read/node";
import { StandaloneGraph } from "../read/standalone";
import type { LabelCopy, LabelKey, LabelMap, Reference, Resource, Topology, Written } from "../topology/model";
import { namesIn, namesSeenByKro } from "./references";
import { bindingOf, inScope } from "./scope";
import type { TypedGraph } from "./typed-graph";

export const topologyOf = memoized((graph: TypedGraph): Topology => {
  const { title, resources } = graph.source;
  return {
    name: title.name,
    place: { range: headOf(title.node) },
    resources: resources.map((resource) => new Described(graph, resource)),
    standalone: graph.source instanceof StandaloneGraph,
  };
});

const ROLES = { template: "owned", ref: "external", def: "def", patch: "patch", graph: "graph" } as const;

const written = (text: Text): Written => ({ place: { range: text }, rewrite: (value) => setValue(text, value) });

/** A class, because V8 keeps a getter in an object literal, and the whole model with it, until a full collection. */
class Described implements Resource {
  readonly id: string;
  readonly parent: string | undefined;
  readonly place: Place;
  readonly role: Resource["role"];
  readonly collection: boolean;
  readonly kind: Resource["kind"];
  readonly conditions: Resource["conditions"];

  constructor(
    private readonly graph: TypedGraph,
    private readonly resource: GraphNode,
  ) {
    const { gvk, body } = resource;
    const [apiVersion, kind] = [textAt(body, "apiVersion"), textAt(body, "kind")];
    this.id = resource.path;
    this.parent = resource.parent?.path;
    this.place = { range: headOf(resource.idNode ?? resource.node) };
    this.role = ROLES[resource.role];
    this.collection = resource.collection;
    this.kind = gvk && apiVersion && kind && { gvk, apiVersion: written(apiVersion), kind: written(kind) };
    this.conditions = resource.includeWhen.map(({ whole, scalar }) => ({
      text: whole?.text.trim() ?? scalar.value,
      place: { range: scalar },
    }));
  }

  get labels(): LabelMap[] {
    return labelMapsOf(this.graph.original ?? this.graph, this.resource);
  }

  get references(): Reference[] {
    return referencesOf(this.graph, this.resource);
  }
}

/** Its place is seldom asked for, and in a folded scalar it is slow to find. */
class NamedIn implements Reference {
  constructor(
    readonly target: string,
    private readonly expression: Expression,
    private readonly ident: Ident,
  ) {}

  get place(): Place {
    return { range: this.expression.rangeOf(this.ident) };
  }
}

export const referencesOf: (graph: TypedGraph, resource: GraphNode) => Reference[] = memoizedPerPart(
  (graph: TypedGraph, resource: GraphNode): Reference[] => {
    // A nested graph waits, as a whole, for all that its nodes read from outside it.
    const found = resource.children
      .flatMap((child) => referencesOf(graph, child))
      .filter(({ target }) => !target.startsWith(`${resource.path}.`));
    const scope = graph.source.scopeOf(resource);
    for (const field of resource.fields) {
      for (const expression of field.position === "readyWhen" ? [] : field.expressions) {
        // Most expressions name no resource, which takes no type check to see.
        const mayName = namesIn(expression.parsed.root).some((name) => scope.lookup(name));
        for (const ident of expression.wellFormed && mayName ? namesSeenByKro(graph, expression) : []) {
          const binding = bindingOf(ident.name, field, graph);
          const isEdge = binding?.kind === "resource" && inScope(binding, field, graph.release);
          // Which of two resources a repeated id means cannot be told.
          if (!isEdge || scope.isRepeated(ident.name)) continue;
          found.push(new NamedIn(binding.resource.path, expression, ident));
        }
      }
    }
    return found;
  },
);

/** These resources, and then all that they wait for, at any remove. */
export function withDependencies(graph: TypedGraph, resources: readonly GraphNode[]): Set<GraphNode> {
  const reached = new Set(resources);
  for (const each of reached) for (const target of dependenciesOf(graph, each)) reached.add(target);
  return reached;
}

const dependenciesOf = memoizedPerPart((graph: TypedGraph, resource: GraphNode): GraphNode[] => [
  ...new Set(referencesOf(graph, resource).flatMap(({ target }) => graph.source.resource(target) ?? [])),
]);

const labelMapsOf = memoizedPerPart((graph: TypedGraph, resource: GraphNode): LabelMap[] => {
  const { body, role } = resource;
  const maps: LabelMap[] = [];
  if (!body || (role !== "template" && role !== "patch")) return maps;
  visit(body, (node, path) => {
    if (isSelectorKeyAt(path) && isText(node)) {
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
        copies: parts.flatMap((part) => copyOf(graph, expression, part, use === "selector") ?? []),
      });
    }
  });
  return maps;
});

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

function copyOf(graph: TypedGraph, expression: Expression, part: Expr, forSelector: boolean): LabelCopy | undefined {
  const [from = "", ...path] = selectionPath(part) ?? [];
  const binding = bindingOf(from, expression.field, graph);
  const source = binding?.kind === "resource" && binding.resource.role === "template" ? binding.resource : undefined;
  if (path.join(".") !== "metadata.labels" || !(source || binding?.kind === "schema")) return undefined;
  const podLabels = forSelector ? nodeAt(source?.body, "spec", "template", "metadata", "labels") : undefined;
  const authored = asMapping(podLabels ?? nodeAt(source?.body, "metadata", "labels"));
  const inlinable = authored && part === expression.parsed.root;
  return {
    from,
    place: { range: expression.rangeOf(part) },
    fixes: () =>
      unsafeFix(
        `Use the labels written for ${code(from)}`,
        inlinable ? [replace(trimmed(expression.field.scalar), JSON.stringify(toPlain(authored)))] : undefined,
      ),
  };
}

/** A block scalar's range takes in the line break after it, which must stay. */
const trimmed = ({ source, start, end }: Text) => ({ start, end: start + source.slice(start, end).trimEnd().length });
