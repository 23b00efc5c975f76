import type { Rule } from "../rule";
import { driftsOf, fieldText } from "./shared/inspection";

export const missingField: Rule = {
  id: "live/missing-field",
  severity: "warning",
  summary: "A field that the RGD declares is not on the live object.",
  check: {
    live: (inspection) =>
      driftsOf(inspection, "removed").map((drift) => ({
        range: drift.range,
        message: `${fieldText(drift)} is not on ${drift.name}. It was removed, which leaves no manager to name, or kro has not applied it.`,
      })),
  },
};
