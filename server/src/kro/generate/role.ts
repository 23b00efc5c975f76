import { AGGREGATION_LABEL, type PolicyRule, permissionsOf } from "../model/permissions";
import { pluralOf } from "../model/plural";
import type { TypedGraph } from "../model/typed-graph";

const VERBS = ["get", "list", "watch", "create", "update", "patch", "delete"];

/** The ClusterRole that lets an aggregated kro run a graph. A plural that is unknown is guessed. */
export function roleOf(graph: TypedGraph, name: string) {
  const permissions = permissionsOf(graph).map(({ gvk, resource = pluralOf(gvk.kind), verbs, spareVerbs }) => ({
    group: gvk.group,
    resource,
    verbs: [...verbs, ...spareVerbs],
  }));
  const rules = new Map<string, PolicyRule>();
  for (const { group, resource } of permissions) {
    const uses = permissions.filter((other) => other.group === group && other.resource === resource);
    const verbs = VERBS.filter((verb) => uses.some((use) => use.verbs.includes(verb)));
    const key = `${group} ${verbs}`;
    const resources = [...new Set([...(rules.get(key)?.resources ?? []), resource])].sort();
    rules.set(key, { apiGroups: [group], resources, verbs });
  }
  return {
    apiVersion: "rbac.authorization.k8s.io/v1",
    kind: "ClusterRole",
    metadata: { name: `kro:controller:${name}`, labels: { [AGGREGATION_LABEL]: "true" } },
    // Sorted, so that moving a resource does not outdate the file.
    rules: [...rules].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, rule]) => rule),
  };
}
