import type { ResourceKind, Written } from "../../kro/topology/model";
import type { ClusterView } from "../../kube/discovery/served";
import { apiVersionOf, gvkName } from "../../kube/gvk";
import { advice, code, nearest, series } from "../../text/words";
import type { Rule } from "../rule";
import { respell } from "../shared/spelling";
import { kindAvailability } from "./shared/availability";

export const unservedKind: Rule = {
  id: "capability/unserved-kind",
  severity: "error",
  summary: "A kind, or this version of it, is not served.",
  curedElsewhere: true,
  check: {
    *topology(topology, { catalog }) {
      for (const availability of kindAvailability(topology, catalog)) {
        if (availability.state !== "unserved") continue;
        const { kind, view, certain, lookup } = availability;
        const local = certain ? [] : lookup.localVersions.map((version) => apiVersionOf({ ...kind.gvk, version }));
        const { token, written, suggestion, hint } = local[0]
          ? { token: kind.apiVersion, written: "", suggestion: local[0], hint: ` It has ${series(local.map(code))}.` }
          : alternative(kind, view);
        const name = code(gvkName(kind.gvk));
        const subject = local[0]
          ? `The local definition of ${kind.gvk.kind} has no ${code(kind.gvk.version)}`
          : `${view.name} has no ${name} by default`;
        yield {
          ...token.place,
          severity: certain ? "error" : "warning",
          message: certain
            ? `The cluster of context ${code(view.name)} does not serve ${name}, so kro refuses the ${topology.standalone ? "Graph" : "RGD"}, even behind \`includeWhen\`.${hint}`
            : `${subject}, and no cluster has confirmed it.${hint}`,
          fixes: respell(written, suggestion, (text) => token.rewrite?.(text)),
        };
      }
    },
  },
};

/** The token that is wrong, and what the server has in its place. */
function alternative(
  { gvk, apiVersion, kind }: ResourceKind,
  view: ClusterView,
): { token: Written; written: string; suggestion?: string; hint: string } {
  const sameKind = view.kinds.filter((served) => served.kind === gvk.kind);
  const sameGroup = sameKind.filter(({ group }) => group === gvk.group);
  // Many custom groups have a `Role` or a `Service`, and none of them means the built-in one.
  const related = sameKind.filter(({ group }) => !gvk.group.includes(".") || nearest(gvk.group, [group]));
  const versions = (sameGroup.length > 0 ? sameGroup : related).map(apiVersionOf);
  if (versions[0]) {
    return {
      token: apiVersion,
      written: apiVersionOf(gvk),
      suggestion: versions[0],
      hint: ` It serves that kind at ${series(versions.map(code))}.`,
    };
  }
  const kinds = view.kinds.filter((served) => apiVersionOf(served) === apiVersionOf(gvk)).map((served) => served.kind);
  const suggestion = nearest(gvk.kind, kinds);
  return {
    token: kinds.length > 0 ? kind : apiVersion,
    written: gvk.kind,
    suggestion,
    hint: advice(suggestion, [], ""),
  };
}
