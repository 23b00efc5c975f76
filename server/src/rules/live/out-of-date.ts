import type { Rule } from "../rule";
import { isHalted, isRefused } from "./shared/causes";
import { contrast, driftsOf, fieldText, type Inspection, nounOf, placeOf, whenPruned } from "./shared/inspection";

function causeOf(inspection: Inspection): string {
  if (inspection.held === "suspended") return "The instance is suspended.";
  if (isHalted(inspection))
    return `kro applies nothing while the ${inspection.graph.source.grammar.words.reconciled} is stuck.`;
  if (inspection.sameAsCluster) return "kro may not have caught up yet, or a webhook may alter what it sends.";
  return `The cluster ${inspection.sameAsCluster === false ? "has" : "may have"} another version of this ${nounOf(inspection)}.`;
}

export const outOfDate: Rule = {
  id: "live/out-of-date",
  severity: "warning",
  summary: "What kro last applied is not what this RGD renders.",
  check: {
    *live(inspection) {
      const cause = causeOf(inspection);
      const severity = isHalted(inspection) ? "info" : "warning";
      yield* inspection.diagnosis.causes.slice(0, 1).flatMap(({ change }) => change ?? []);
      for (const drift of [...driftsOf(inspection, "changed"), ...driftsOf(inspection, "added")]) {
        if (drift.managers.length > 0 || isRefused(inspection, drift.resource)) continue;
        const fault =
          drift.kind === "added"
            ? `was applied by kro, but is not in the ${nounOf(inspection)}`
            : `${contrast(inspection, drift)}, and no manager but kro has set it`;
        yield { range: drift.range, severity, message: `${fieldText(drift)} of ${drift.name} ${fault}. ${cause}` };
      }
      for (const { resource, name, appliedByKro, prunable } of inspection.strays) {
        if (!appliedByKro) continue;
        const fate = prunable
          ? `With this ${nounOf(inspection)}, kro prunes it ${whenPruned(inspection)}.`
          : "kro no longer looks at its kind, so it stays.";
        yield {
          range: placeOf(inspection, resource),
          // It is left only because kro does not prune while it is stuck.
          severity: prunable && inspection.diagnosis.causes.length > 0 && inspection.held ? "info" : "warning",
          message: `kro applied ${name} for this ${inspection.graph.source.grammar.words.reconciled}, but the ${nounOf(inspection)} does not render it. ${fate}`,
        };
      }
    },
  },
};
