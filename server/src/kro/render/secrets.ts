import { isDeepStrictEqual } from "node:util";
import type { Path } from "../../yaml/tree";
import { asData, type Data, isData, mapLeaves } from "./data";
import { isSecret, withStringData } from "./predicted";

/** Stands in a rendered object for a field that was computed from an observed Secret. */
export class SecretValue {
  constructor(readonly value: unknown) {}
}

export const HIDDEN = "(secret)";

export const revealed = (value: unknown): unknown =>
  mapLeaves(value, (leaf) => (leaf instanceof SecretValue ? leaf.value : leaf));

export const concealed = (value: unknown): unknown =>
  mapLeaves(value, (leaf) => (leaf instanceof SecretValue ? HIDDEN : leaf));

/** kubectl keeps a copy of all that it applied in an annotation. */
const SECRET_PARTS: readonly Path[] = [["data"], ["stringData"], ["metadata", "annotations"]];

/** The parts of an object that must not be shown. A Secret that holds only what the RGD put there has none. */
export function secretsOf(applied: Data | undefined, observed: Data | undefined): readonly Path[] {
  const carried = pathsOfSecrets(applied, []);
  if (!isSecret(observed ?? applied ?? {})) return carried;
  const foreign = observed && !isDeepStrictEqual(observed.data, withStringData(asData(revealed(applied))).data);
  return foreign || carried.length > 0 ? [...SECRET_PARTS, ...carried] : [];
}

export const holdsSecret = (value: unknown): boolean => pathsOfSecrets(value, []).length > 0;

function pathsOfSecrets(value: unknown, path: Path): Path[] {
  if (value instanceof SecretValue) return [path];
  if (Array.isArray(value)) return value.some(holdsSecret) ? [path] : [];
  return isData(value) ? Object.entries(value).flatMap(([key, member]) => pathsOfSecrets(member, [...path, key])) : [];
}
