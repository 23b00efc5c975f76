import type { Rule } from "../rule";
import { causeReports } from "./shared/causes";

export const pendingField: Rule = {
  id: "live/pending-field",
  severity: "warning",
  summary: "An expression reads a field that is absent, so its resource waits.",
  check: { live: (inspection) => causeReports(inspection, "pending-field") },
};
