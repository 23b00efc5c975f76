import { ungroup } from "../../cel/ast";
import { derivedText, type Piece } from "../../yaml/offsets";
import type { Entry, Mapping, Node } from "../../yaml/tree";
import { BOTH_QUOTES } from "./grammar";
import type { SourceGraph } from "./graph";
import { findInterpolations } from "./interpolation";
import type { Expression, Field, GraphNode } from "./node";
import { StandaloneGraph, stampsGraph } from "./standalone";

export const stampedIn = (source: SourceGraph): StandaloneGraph[] =>
  source.resources.filter(stampsGraph).map((node) => stampedBy(node, source));

/**
 * The Graph that a template stamps out, as kro will find it. A deferred `${'${x}'}` reads as `${x}`, at its place in the
 * file, and a value that the parent computes is unreadable.
 */
export function stampedBy({ body, bodyFields }: GraphNode, { file }: SourceGraph): StandaloneGraph {
  const fields = new Map<Node, Field>(bodyFields.map((field) => [field.scalar, field]));
  const emitted = (node: Node): Node => {
    if (node.kind === "list") return { ...node, items: node.items.map(emitted) };
    const field = fields.get(node);
    if (node.kind !== "map") return field ? emittedBy(field) : node;
    const entries = new Map<string, Entry>();
    for (const [name, entry] of node.entries) entries.set(name, { ...entry, value: emitted(entry.value) });
    return { ...node, entries };
  };
  return new StandaloneGraph(emitted(body as Mapping) as Mapping, file, true);
}

/** Stands for text that the parent computes, beside a deferred expression. No two places are taken for the same. */
const anyText = (place: number): string => `\${string(dyn(${place}))}`;

function emittedBy({ scalar, expressions, unclosed }: Field): Node {
  const deferred = expressions.map(deferredBy);
  if (unclosed.length > 0 || !deferred.some(Boolean)) return { ...scalar, kind: "unreadable" };
  const written = (start: number, end: number): Piece[] =>
    Array.from({ length: end - start }, (_, at) => pieceOf(scalar.value.charAt(start + at), start + at, 1));
  const pieces = expressions.flatMap(({ outer }, at) => [
    ...written(expressions[at - 1]?.outer.end ?? 0, outer.start),
    ...(deferred[at] ?? [{ text: anyText(scalar.start + outer.start), from: outer }]),
  ]);
  const text = derivedText(scalar, [...pieces, ...written(expressions.at(-1)?.outer.end ?? 0, scalar.value.length)]);
  // An expression that the parent puts together from several parts cannot be read here.
  const isSplit = (parts: Piece[] | undefined) =>
    findInterpolations(parts?.map((part) => part.text).join("") ?? "", BOTH_QUOTES).unclosed.length > 0;
  return expressions.length > 1 && deferred.some(isSplit) ? { ...scalar, kind: "unreadable" } : text;
}

const pieceOf = (text: string, start: number, width: number): Piece => ({ text, from: { start, end: start + width } });

/** The characters of an expression that is one plain string literal. */
function deferredBy(expression: Expression): Piece[] | undefined {
  const node = ungroup(expression.parsed.root);
  if (!expression.wellFormed || node.kind !== "literal" || node.type !== "string") return undefined;
  const units = [...expression.textOf(node).slice(1, -1).matchAll(/\\.|./gs)];
  const { start } = expression.inValue(node);
  if (units.length !== node.value.length) return undefined;
  return units.map(({ 0: unit, index }, at) => pieceOf(node.value.charAt(at), start + 1 + index, unit.length));
}
