import { distance } from "fastest-levenshtein";
import { type Gvk, gvkOf } from "../../kube/gvk";
import { isBundled } from "../../kube/schema/bundled";
import type { Catalog } from "../../kube/schema/catalog";
import { asText, type Entry, entriesOf, type Mapping, nodeAt } from "../../yaml/tree";
import { wellFormedGvk } from "./node";
import { RGD_KIND } from "./rgd";
import { GRAPH_GVK } from "./standalone";

const KRO_GROUP = "kro.run";
const RGD_GVK: Gvk = { group: KRO_GROUP, version: "v1alpha1", kind: RGD_KIND };

/** An object that concerns kro, though it is neither an RGD nor an instance of one that we can see. */
export interface NearMiss {
  readonly node: Mapping;
  /** The entries as written, whose keys may be in another letter case. */
  readonly apiVersion: Entry | undefined;
  readonly kind: Entry | undefined;
  /** What the author must have meant. Nothing for a kind of kro's group that no RGD here defines. */
  readonly meant: Gvk | undefined;
}

const isSlipOf = (written: string, meant: string, most: number): boolean =>
  distance(written.toLowerCase(), meant.toLowerCase()) <= most;

export function nearMissOf(node: Mapping, catalog: Catalog): NearMiss | undefined {
  const [apiVersion, kind] = ["apiversion", "kind"].map((key) =>
    entriesOf(node).find(({ name }) => name.trim().toLowerCase() === key),
  );
  const [apiVersionText = "", kindText = ""] = [apiVersion, kind].map((entry) => asText(entry?.value)?.value.trim());
  const written = gvkOf(apiVersionText, kindText);
  if (isBundled(written)) return undefined;
  const isKros = written.group.toLowerCase() === KRO_GROUP;
  const nearGroup = (group: string) => !written.group || isSlipOf(written.group, group, 2);
  const shaped =
    nodeAt(node, "spec", "schema", "kind") !== undefined && nodeAt(node, "spec", "resources") !== undefined;
  const named = isSlipOf(kindText, RGD_KIND, 3);
  const isRgd = isKros
    ? named || shaped
    : named && apiVersion && (nearGroup(KRO_GROUP) || /^kro\./.test(written.group));
  // An instance's likeliest mistake is kro's default group where its RGD names another.
  const isGraph =
    isSlipOf(kindText, GRAPH_GVK.kind, 2) && apiVersion && nodeAt(node, "spec", "nodes") && nearGroup(KRO_GROUP);
  const meant = isRgd
    ? RGD_GVK
    : isGraph
      ? GRAPH_GVK
      : apiVersion && catalog.instanceKindsNamed(kindText).find(({ group }) => isKros || nearGroup(group));
  const exact = wellFormedGvk(node);
  if (meant && !(exact && catalog.lookup(exact).definition)) return { node, apiVersion, kind, meant };
  return isKros && kindText ? { node, apiVersion, kind, meant: undefined } : undefined;
}
