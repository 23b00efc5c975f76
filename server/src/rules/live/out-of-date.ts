import type { Rule } from "../rule";
import { contrast, driftsOf, fieldText, placeOf, whenPruned } from "./shared/inspection";

const CAUSE = "The cluster may have another version of this RGD.";

export const outOfDate: Rule = {
  id: "live/out-of-date",
  severity: "warning",
  summary: "What kro last applied is not what this RGD renders.",
  check: {
    *live(inspection) {
      const cause = inspection.held === "suspended" ? "The instance is suspended." : CAUSE;
      for (const drift of [...driftsOf(inspection, "changed"), ...driftsOf(inspection, "added")]) {
        if (drift.managers.length > 0) continue;
        const fault =
          drift.kind === "added"
            ? "was applied by kro, but is not in the RGD"
            : `${contrast(drift)}, and no manager but kro has set it`;
        yield { range: drift.range, message: `${fieldText(drift)} of ${drift.name} ${fault}. ${cause}` };
      }
      for (const { resource, name, appliedByKro, prunable } of inspection.strays) {
        if (!appliedByKro) continue;
        const fate = prunable
          ? `With this RGD, kro prunes it ${whenPruned(inspection)}.`
          : "kro no longer looks at its kind, so it stays.";
        yield {
          range: placeOf(inspection, resource),
          message: `kro applied ${name} for this instance, but the RGD does not render it. ${fate}`,
        };
      }
    },
  },
};
