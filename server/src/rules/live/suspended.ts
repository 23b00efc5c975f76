import type { Rule } from "../rule";
import { causeReports } from "./shared/causes";

export const suspended: Rule = {
  id: "live/suspended",
  severity: "warning",
  summary: "The instance is suspended, so kro applies nothing for it.",
  check: { live: (inspection) => causeReports(inspection, "suspended") },
};
