import { textAt } from "../../yaml/tree";
import { type Permission, permissionsOf } from "../model/permissions";
import type { TypedStandaloneGraph } from "../model/typed-standalone";
import { DEFAULT_NAMESPACE } from "../render/instance";
import { RBAC_GROUP, rulesFor } from "./role";

/** The one namespace in which a node acts. Nothing if it may act in any, or in none. */
export function namespaceOf(graph: TypedStandaloneGraph, { node }: Permission): string | undefined {
  if (!node || graph.definitionOf(node)?.namespaced === false) return undefined;
  const written = textAt(node.body, "metadata", "namespace")?.value;
  if (written) return written.includes("${") ? undefined : written;
  return node.bySelector ? undefined : (graph.source.namespace ?? DEFAULT_NAMESPACE);
}

/** The roles and bindings that let a Graph's service account apply it, each in no more namespaces than it needs. */
export function accountRolesOf(graph: TypedStandaloneGraph, name: string): object[] {
  const { node, namespace: home = DEFAULT_NAMESPACE } = graph.source;
  const account = textAt(node, "spec", "serviceAccountName")?.value || "default";
  const permissions = permissionsOf(graph);
  const namespaces = new Set(permissions.map((each) => namespaceOf(graph, each)).sort());
  return [...namespaces].flatMap((namespace) => {
    const kind = namespace ? "Role" : "ClusterRole";
    const head = { apiVersion: `${RBAC_GROUP}/v1`, kind, metadata: { name, ...(namespace && { namespace }) } };
    return [
      { ...head, rules: rulesFor(permissions.filter((each) => namespaceOf(graph, each) === namespace)) },
      {
        ...head,
        kind: `${kind}Binding`,
        roleRef: { apiGroup: RBAC_GROUP, kind, name },
        subjects: [{ kind: "ServiceAccount", name: account, namespace: home }],
      },
    ];
  });
}
