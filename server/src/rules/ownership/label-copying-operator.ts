import type { Resource } from "../../kro/topology/model";
import type { ClusterView, LabelGuard } from "../../kube/discovery/served";
import { labelGuardOver } from "../../kube/ownership/label-guard-coverage";
import { LABEL_COPIERS, type LabelCopier, PART_OF } from "../../kube/ownership/labels";
import { code, series } from "../../text/words";
import type { Report, Rule } from "../rule";

/** A resource that puts one of the operator's kinds in the graph. */
interface Sibling {
  readonly resource: Resource;
  readonly kind: string;
  readonly labelGuard: LabelGuard | undefined;
}

export const labelCopyingOperator: Rule = {
  id: "ownership/label-copying-operator",
  severity: "warning",
  summary: "An operator copies kro's labels onto objects of a kind in the graph, which kro then prunes.",
  curedElsewhere: true,
  check: {
    *topology({ resources, standalone }, { labelCopiers, catalog }) {
      if (standalone) return;
      const owned = resources.filter(({ role }) => role === "owned");
      for (const { id, kind } of owned) {
        const copier = [...labelCopiers, ...LABEL_COPIERS].find(
          (each) => each.group === kind?.gvk.group && each.kind === kind.gvk.kind,
        );
        const siblings = copier ? siblingsOf(copier, owned, catalog.cluster) : [];
        if (!copier || !kind || siblings.length === 0) continue;
        const exposed = siblings.filter(({ labelGuard }) => !labelGuard);
        yield {
          ...kind.kind.place,
          ...(exposed.length > 0 ? pruned(copier, id, exposed, siblings) : guarded(copier, siblings)),
          related: (exposed.length > 0 ? exposed : siblings).map(({ resource, kind }) => ({
            ...resource.place,
            message: `${code(resource.id)} puts ${kind} in the graph.`,
          })),
        };
      }
    },
  },
};

const siblingsOf = (copier: LabelCopier, owned: readonly Resource[], cluster: ClusterView | undefined): Sibling[] =>
  owned.flatMap((resource) => {
    const gvk = resource.kind?.gvk;
    return gvk && copier.creates.includes(gvk.kind)
      ? { resource, kind: gvk.kind, labelGuard: labelGuardOver(cluster, gvk) }
      : [];
  });

const kindsOf = (siblings: readonly Sibling[]): string => series([...new Set(siblings.map(({ kind }) => kind))]);

const labelGuardNames = (siblings: readonly Sibling[]): string =>
  series([...new Set(siblings.flatMap(({ labelGuard }) => (labelGuard ? code(labelGuard.name) : [])))]);

const copies = (copier: LabelCopier, siblings: readonly Sibling[]): string =>
  `The ${copier.kind} operator copies this resource's labels, \`${PART_OF}\` among them, onto the ${kindsOf(siblings)} objects that it creates.`;

type Verdict = Omit<Report, "range">;

function pruned(copier: LabelCopier, id: string, exposed: readonly Sibling[], all: readonly Sibling[]): Verdict {
  const covered = all.filter(({ labelGuard }) => labelGuard);
  const partly =
    covered.length > 0 ? ` The label guard ${labelGuardNames(covered)} covers only ${kindsOf(covered)}.` : "";
  const remedy = copier.remedy ?? `Move ${code(id)} into an RGD of its own.`;
  return {
    message: `${copies(copier, exposed)} This graph has that kind too, so kro prunes the operator's.${partly} ${remedy}`,
    offers: [{ kind: "label-guard" }],
  };
}

function guarded(copier: LabelCopier, siblings: readonly Sibling[]): Verdict {
  const selectors = siblings.every(({ labelGuard }) => labelGuard?.stripsSelectors)
    ? ""
    : " It leaves selectors alone: one that inherits `kro.run/kro-version` still moves when kro is upgraded.";
  return {
    severity: "info",
    message: `${copies(copier, siblings)} This cluster's label guard ${labelGuardNames(siblings)} strips them, so kro does not prune those objects.${selectors}`,
  };
}
