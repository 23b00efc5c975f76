import type ts from "typescript";
import type { Entry, Resource, Value } from "./types";

export type Path = readonly (string | number)[];

export interface Located {
  readonly value: Value;
  readonly node: ts.Node;
  readonly path: Path;
}

const MOST_VALUES = 20_000;
const DEEPEST = 40;

/** A value and all that its objects, lists and alternatives hold, each with its path. */
export function locate({ value, node }: Entry, path: Path = []): Located[] {
  const found: Located[] = [{ value, node, path }];
  for (const each of found) {
    if (found.length > MOST_VALUES) break;
    if (each.path.length < DEEPEST) found.push(...inside(each));
  }
  return found;
}

function inside({ value, node, path }: Located): Located[] {
  if (value.kind === "either") return value.options.map((option) => ({ value: option, node, path }));
  if (value.kind !== "object" && value.kind !== "list") return [];
  const entries = value.kind === "object" ? value.entries : value.items.entries();
  return [...entries].map(([key, entry]) => ({ value: entry.value, node: entry.node, path: [...path, key] }));
}

export const manifestValues = ({ manifest, node }: Resource): Located[] => locate({ value: manifest, node });

/** All that goes into a resource's template. */
export const templateValues = (resource: Resource): Located[] => [
  ...manifestValues(resource),
  ...resource.unplaced.flatMap((entry) => locate(entry)),
];

/** The value itself and the pieces that it is joined from. */
export const piecesOf = (value: Value): Value[] =>
  value.kind === "text" || value.kind === "cel" ? [value, ...value.parts.flatMap(piecesOf)] : [value];

/** The values whose text kro will read: the whole, and each `Cel.expr` inside it. */
export const celSources = (value: Value): Value[] =>
  piecesOf(value).filter((piece) => (piece === value || piece.kind === "cel") && !piece.via);
