import type { ResourceKind, Topology } from "../../../kro/topology/model";
import type { ClusterView, Unknown } from "../../../kube/discovery/served";
import { isBuiltInGroup } from "../../../kube/schema/bundled";
import type { Catalog, KindLookup } from "../../../kube/schema/catalog";

/** Whether a kind can be used. Exactly one `capability` rule reports each state but `fine`. */
export type KindAvailability = {
  readonly kind: ResourceKind;
  readonly lookup: KindLookup;
  readonly unanswered?: Unknown;
} & (
  | { readonly state: "fine" | "no-schema" }
  | { readonly state: "not-installed"; readonly view: ClusterView }
  /** `view` is the cluster if it said so itself. Otherwise this rests on the bundled Kubernetes or on local files. */
  | { readonly state: "unserved"; readonly view: ClusterView; readonly certain: boolean }
);

export function kindAvailability({ resources }: Topology, catalog: Catalog): KindAvailability[] {
  return resources.map(({ kind }) => kind && availabilityOf(kind, catalog)).filter((each) => each !== undefined);
}

function availabilityOf(kind: ResourceKind, catalog: Catalog): KindAvailability {
  const { gvk } = kind;
  const { cluster, bundled } = catalog;
  const lookup = catalog.lookup(gvk);
  const answer = cluster?.ask(gvk.group, gvk.kind, [gvk.version]);
  const unanswered = answer?.state === "unknown" ? answer : undefined;
  const local = lookup.localVersions.includes(gvk.version);
  if (cluster && answer?.state === "unserved") {
    return local
      ? { kind, lookup, unanswered, state: "not-installed", view: cluster }
      : { kind, lookup, unanswered, state: "unserved", view: cluster, certain: true };
  }
  if (lookup.definition) return { kind, lookup, unanswered, state: "fine" };
  const missing =
    answer?.state !== "served" && !local && (isBuiltInGroup(gvk.group) || lookup.localVersions.length > 0);
  return missing
    ? { kind, lookup, unanswered, state: "unserved", view: bundled, certain: false }
    : { kind, lookup, unanswered, state: "no-schema" };
}
