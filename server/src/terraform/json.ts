import { isData } from "../kro/render/data";
import type { Path } from "../yaml/tree";

/** The entries of a map or a list. */
const childrenOf = (value: unknown): [string | number, unknown][] =>
  Array.isArray(value) ? [...value.entries()] : isData(value) ? Object.entries(value) : [];

export const valueAt = (value: unknown, ...path: Path): unknown =>
  path.reduce(
    (parent, key) =>
      typeof parent === "object" && parent && Object.hasOwn(parent, key) ? Reflect.get(parent, key) : undefined,
    value,
  );

/** Every scalar in `value`, with its path. */
export function* leavesOf(value: unknown, path: Path = []): Generator<[Path, unknown]> {
  if (typeof value !== "object") yield [path, value];
  for (const [key, child] of childrenOf(value)) yield* leavesOf(child, [...path, key]);
}

export const startsWith = (path: Path, prefix: Path): boolean => prefix.every((key, index) => path[index] === key);
