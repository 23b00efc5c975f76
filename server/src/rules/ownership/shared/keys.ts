import type { Release } from "../../../kro/releases";
import type { LabelKey, LabelMap, Topology } from "../../../kro/topology/model";
import { type Fix, unsafeFix } from "../../../text/finding";

export interface PlacedKey {
  readonly use: LabelMap["use"];
  readonly key: LabelKey;
}

export const labelKeys = (graph: Topology): PlacedKey[] =>
  graph.resources.flatMap(({ labels }) => labels.flatMap(({ use, keys }) => keys.map((key) => ({ use, key }))));

/** The prefix for which this version of kro refuses the key. It looks only at top-level keys that are written out. */
export function refusedPrefix({ use, key }: PlacedKey, release: Release): string | undefined {
  if (key.computed || (use !== "object" && use !== "annotations")) return undefined;
  const prefixes = use === "object" ? release.reservedLabelPrefixes : release.reservedAnnotationPrefixes;
  return prefixes.find((prefix) => key.name.startsWith(prefix));
}

export const removal = (key: LabelKey): Fix[] => unsafeFix("Remove it", key.remove?.());
