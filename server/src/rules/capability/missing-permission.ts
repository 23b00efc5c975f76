import { controllerPermissionsOf, missingVerbs } from "../../kro/model/permissions";
import { code, series } from "../../text/words";
import { headOf, nodeAt } from "../../yaml/tree";
import type { Rule } from "../rule";

export const missingPermission: Rule = {
  id: "capability/missing-permission",
  severity: "warning",
  summary: "The workspace's aggregated ClusterRoles do not let kro manage a kind.",
  curedElsewhere: true,
  check: {
    *graph(graph, { aggregatedRoles }) {
      const roles = aggregatedRoles();
      if (roles.length === 0) return;
      const rules = roles.flat();
      const reported = new Set<string>();
      for (const permission of controllerPermissionsOf(graph)) {
        const { gvk, resource, node } = permission;
        const verbs = missingVerbs(permission, rules);
        const kind = `${gvk.group} ${gvk.kind}`;
        if (verbs.length === 0 || reported.has(kind)) continue;
        reported.add(kind);
        const group = gvk.group ? `the group ${code(gvk.group)}` : "the core group";
        yield {
          range: headOf(nodeAt(node?.body, "kind") ?? graph.source.title.node),
          message: `No aggregated ClusterRole in the workspace lets kro ${series(verbs)} ${code(resource ?? "")} in ${group}, so ${graph.spec ? "instances will fail" : "it will miss changes to them"}. \`kro-analyzer generate rbac\` writes the role.`,
        };
      }
    },
  },
};
