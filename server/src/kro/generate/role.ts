import { AGGREGATION_LABEL, controllerPermissionsOf, type Permission, type PolicyRule } from "../model/permissions";
import { pluralOf } from "../model/plural";
import type { TypedGraph } from "../model/typed-graph";

const VERBS = ["get", "list", "watch", "create", "update", "patch", "delete"];

export const RBAC_GROUP = "rbac.authorization.k8s.io";

/** The ClusterRole that lets an aggregated kro run a graph. */
export const roleOf = (graph: TypedGraph, name: string) => ({
  apiVersion: `${RBAC_GROUP}/v1`,
  kind: "ClusterRole",
  metadata: { name: `kro:controller:${name}`, labels: { [AGGREGATION_LABEL]: "true" } },
  rules: rulesFor(controllerPermissionsOf(graph)),
});

/** A plural that is unknown is guessed. */
export function rulesFor(wanted: readonly Permission[]): PolicyRule[] {
  const permissions = wanted.map(({ gvk, resource = pluralOf(gvk.kind), verbs, spareVerbs }) => ({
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
  // Sorted, so that moving a resource does not outdate the file.
  return [...rules].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, rule]) => rule);
}
