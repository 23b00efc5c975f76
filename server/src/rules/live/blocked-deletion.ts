import type { Rule } from "../rule";
import { causeReports } from "./shared/causes";

export const blockedDeletion: Rule = {
  id: "live/blocked-deletion",
  severity: "warning",
  summary: "A finalizer keeps an object, and so its instance, from being deleted.",
  check: { live: (inspection) => causeReports(inspection, "blocked-deletion") },
};
