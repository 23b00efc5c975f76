import ts from "typescript";
import { MORE_KEY } from "../../kro/read/emitted";
import type { Primitive } from "../values/types";

/** A stretch of a string. */
export interface Piece {
  readonly text: string;
  readonly node?: ts.Node | undefined;
  /** Where it starts in the value of `node`, if it is a copy of that string or name. */
  readonly at?: number | undefined;
  /** The length of the name there, if TypeKro writes another in its place. */
  readonly respelt?: number | undefined;
  /** Where TypeKro writes what the author did not mean: what it does, and the way round. */
  readonly note?: string | undefined;
  /** It is a string of the author's, which may hold CEL. */
  readonly isCel?: boolean;
  /** The call of a `Cel` function that it is part of. */
  readonly call?: ts.Node | undefined;
}

/** A value of the RGD, and the expression that it comes from. Without `node`, no author wrote it. */
export type Draft = MapDraft | (Sourced & (Constant | { pieces: readonly Piece[] } | { items: Draft[] }));

export type MapDraft = Sourced & { entries: Map<string, DraftEntry> };

interface Sourced {
  readonly node: ts.Node | undefined;
}

interface Constant {
  readonly constant: Exclude<Primitive, undefined>;
}

export interface DraftEntry {
  readonly key?: ts.Node | undefined;
  readonly value: Draft;
  /** For a key that a factory writes by itself: what it does, and the way round. */
  readonly note?: string;
}

/** What a string or a name of the source says. */
export const ownText = (node: ts.Node | undefined): string | undefined =>
  node && (ts.isIdentifier(node) || ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node))
    ? node.text
    : undefined;

/** Text that comes from `node`, and may be a copy of it. */
export const pieceOf = (text: string, node: ts.Node | undefined): Piece => ({
  text,
  node,
  at: ownText(node) === text ? 0 : undefined,
});

export const textOf = (pieces: readonly Piece[]): string => pieces.map(({ text }) => text).join("");

/** Joins pieces, or gives nothing if one is not known. */
export function joined(...parts: (string | Piece | readonly Piece[] | undefined)[]): Piece[] | undefined {
  if (parts.includes(undefined)) return undefined;
  return parts.flatMap((part) => (typeof part === "string" ? { text: part } : (part ?? [])));
}

/** The pieces between two offsets of their text. */
export function sliced(pieces: readonly Piece[], start: number, end = Number.POSITIVE_INFINITY): Piece[] {
  let offset = 0;
  return pieces.flatMap((piece) => {
    const from = Math.max(start - offset, 0);
    const text = piece.text.slice(from, Math.max(end - offset, 0));
    offset += piece.text.length;
    return text ? { ...piece, text, at: piece.at === undefined ? undefined : piece.at + from } : [];
  });
}

export const stringDraft = (text: string, node: ts.Node | undefined): Draft => ({
  node,
  pieces: [pieceOf(text, node)],
});

export const mapDraft = (node: ts.Node | undefined, fields: Record<string, Draft | undefined> = {}): MapDraft => ({
  node,
  entries: new Map(Object.entries(fields).flatMap(([key, value]) => (value ? [[key, { value }]] : []))),
});

/** Marks a map as one that may have more keys. In a template, `held` are expressions that stand for those. */
export function opened(map: MapDraft, held?: Draft[]): MapDraft {
  map.entries.set(MORE_KEY, { value: held ? { node: undefined, items: held } : { node: undefined, constant: null } });
  return map;
}

export const childOf = (draft: Draft | undefined, key: string): Draft | undefined => {
  if (draft && "entries" in draft) return draft.entries.get(key)?.value;
  return draft && "items" in draft ? draft.items[Number(key)] : undefined;
};

export const draftAt = (draft: Draft | undefined, path: string): Draft | undefined =>
  path.split(".").reduce(childOf, draft);

/** Makes the maps on the way, but no list or item. */
export function setAt(map: Draft | undefined, [key = "", ...rest]: readonly string[], value: Draft): void {
  if (map && "items" in map) setAt(childOf(map, key), rest, value);
  if (!map || !("entries" in map)) return;
  if (rest.length === 0) map.entries.set(key, { value });
  else {
    if (!map.entries.has(key) && !rest.includes("0")) map.entries.set(key, { value: mapDraft(map.node) });
    setAt(childOf(map, key), rest, value);
  }
}
