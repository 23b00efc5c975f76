import type { Path } from "../../yaml/tree";
import { mapLeaves } from "./data";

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
export const SECRET_PARTS: readonly Path[] = [["data"], ["stringData"], ["metadata", "annotations"]];

/** Whether one of the paths leads into the other. */
export const overlap = (a: Path, b: Path): boolean => a.every((step, at) => at >= b.length || step === b[at]);
