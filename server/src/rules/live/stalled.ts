import type { Rule } from "../rule";
import { causeReports } from "./shared/causes";

export const stalled: Rule = {
  id: "live/stalled",
  severity: "warning",
  summary: "An instance is not ready, for a cause that no other rule describes.",
  check: { live: (inspection) => causeReports(inspection, "stalled") },
};
