import { type Expr, selectionPath, stringConstant, ungroup } from "../../cel/ast";
import { identityOf, PartialText, UNKNOWN_VALUE } from "../../kube/validation/unknown";
import { entriesOf, isNull, isText, itemsOf, type Node, nodeAt, textAt } from "../../yaml/tree";
import type { Field, GraphNode } from "../read/node";
import { canonical, contradiction } from "./guards";
import { inclusionOf } from "./inclusion";
import { bindingOf } from "./scope";
import type { TypedGraph } from "./typed-graph";
import { MARKER } from "./typekro-leftovers";

/** Bounds a chain of references, which may be a cycle. */
const DEEPEST = 4;

/** Fixed text, or an expression that cannot be taken apart. */
type Piece = string | { readonly source: string };

/** A place in a template, for comparing resources. It reads `${web.metadata.name}` as what `web` has written there. */
export class Written {
  private knownText: unknown;

  constructor(
    readonly graph: TypedGraph,
    readonly resource: GraphNode,
    readonly node: Node | undefined,
    /** It lies below an expression, or in a damaged map, so it may hold anything. */
    private readonly hidden = false,
  ) {}

  at(...keys: string[]): Written {
    let place: Written = this;
    for (const key of keys) place = place.member(key);
    return place;
  }

  private member(key: string): Written {
    const node = nodeAt(this.node, key);
    return new Written(this.graph, this.resource, node, !node && this.open);
  }

  /** The whole template. */
  get object(): Written {
    return new Written(this.graph, this.resource, this.resource.body);
  }

  get absent(): boolean {
    return !this.hidden && (!this.node || isNull(this.node));
  }

  /** It may have keys or items that are not written. */
  get open(): boolean {
    const { node } = this;
    if (node?.kind === "map") return node.damaged || this.keys.some((key) => key.includes("${"));
    return !this.absent && node?.kind !== "list";
  }

  get keys(): string[] {
    return entriesOf(this.node).map(({ name }) => name);
  }

  /** An open list has one more item, which may hold anything. */
  get items(): Written[] {
    const written = itemsOf(this.node).map((item) => new Written(this.graph, this.resource, item));
    return this.open ? [this.member("")] : written;
  }

  /** A scalar as text, so that two ways to spell one value are equal. It is a string, a `PartialText` or unknown. */
  get text(): unknown {
    this.knownText ??= this.joined();
    return this.knownText;
  }

  private joined(): unknown {
    const pieces = this.pieces(0);
    if (!pieces) return UNKNOWN_VALUE;
    const [texts, sources]: [string[], string[]] = [[""], []];
    for (const piece of pieces) {
      if (typeof piece === "string") texts.push(`${texts.pop()}${piece}`);
      else {
        sources.push(piece.source);
        texts.push("");
      }
    }
    return sources.length > 0 ? new PartialText(texts, sources) : texts[0];
  }

  /** Whether both surely hold one value. */
  equals(other: Written): boolean {
    const identity = identityOf(this.text);
    return identity !== undefined && identity === identityOf(other.text);
  }

  private pieces(depth: number): Piece[] | undefined {
    const { node } = this;
    if (node?.kind !== "scalar" || node.value === null || depth > DEEPEST) return undefined;
    if (!isText(node)) return [String(node.value)];
    if (node.value.includes("{{") || MARKER.test(node.value)) return undefined;
    const field = node.value.includes("${") && this.resource.bodyFields.find(({ scalar }) => scalar === node);
    if (!field) return [node.value];
    const pieces: Piece[] = [];
    let end = 0;
    for (const { outer, parsed, wellFormed } of field.expressions) {
      if (!wellFormed) return undefined;
      pieces.push(node.value.slice(end, outer.start), ...this.piecesOf(parsed.root, field, depth));
      end = outer.end;
    }
    return [...pieces, node.value.slice(end)];
  }

  private piecesOf(expr: Expr, field: Field, depth: number): Piece[] {
    const node = ungroup(expr);
    const constant = stringConstant(node);
    if (constant !== undefined) return [constant];
    if (node.kind === "binary" && node.operator === "+" && this.graph.checkIn(field, node).type.kind === "string") {
      return [node.left, node.right].flatMap((side) => this.piecesOf(side, field, depth));
    }
    const [root = "", ...path] = selectionPath(node) ?? [];
    const binding = bindingOf(root, field, this.graph);
    const named = binding?.kind === "resource" && !binding.resource.collection ? binding.resource : undefined;
    return (
      (named && new Written(this.graph, named, named.body).at(...path).pieces(depth + 1)) ?? [
        { source: canonical(node) },
      ]
    );
  }

  /** The namespace of its object, or the one that `given` names instead. Nothing if it is unknown. */
  namespace(given?: Written): string | undefined {
    const place = given && !given.absent ? given : this.object.at("metadata", "namespace");
    const { text } = place;
    const inherited = text instanceof PartialText && text.pieces.join("") + text.sources.join() === OWN_NAMESPACE;
    const isGraphs = !this.graph.spec && text === textAt(this.graph.source.node, "metadata", "namespace")?.value;
    return place.absent || inherited || isGraphs ? "" : identityOf(text);
  }

  /** Whether some instance may have both objects. */
  coexistsWith(other: Written): boolean {
    const inclusion = inclusionOf(this.graph);
    return !contradiction([...inclusion.requirements(this.resource), ...inclusion.requirements(other.resource)]);
  }
}

const OWN_NAMESPACE = "schema.metadata.namespace";

/** The templates of the graph, of any kind or of those given. */
export const templatesOf = (graph: TypedGraph, ...kinds: string[]): Written[] =>
  graph.source.resources
    .filter(({ gvk, role }) => gvk && role === "template" && (kinds.length === 0 || kinds.includes(gvk.kind)))
    .map((resource) => new Written(graph, resource, resource.body));

/** The candidates that `name` surely names, in the namespace of the object that it is written in. */
export function namedBy(name: Written, candidates: readonly Written[], namespace?: Written): Written[] {
  const identity = identityOf(name.text);
  if (identity === undefined) return [];
  return candidates.filter(
    (each) =>
      identityOf(each.at("metadata", "name").text) === identity &&
      each.namespace() !== undefined &&
      each.namespace() === name.namespace(namespace) &&
      each.coexistsWith(name),
  );
}
