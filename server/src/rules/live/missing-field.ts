import type { Rule } from "../rule";
import { isHalted, isRefused } from "./shared/causes";
import { driftsOf, fieldText } from "./shared/inspection";

export const missingField: Rule = {
  id: "live/missing-field",
  severity: "warning",
  summary: "A field that the RGD declares is not on the live object.",
  check: {
    live: (inspection) =>
      driftsOf(inspection, "removed")
        .filter(({ resource }) => !isRefused(inspection, resource))
        .map((drift) => ({
          range: drift.range,
          severity: isHalted(inspection) ? "info" : "warning",
          message: `${fieldText(drift)} is not on ${drift.name}. It was removed, which leaves no manager to name, or kro has not applied it.`,
        })),
  },
};
