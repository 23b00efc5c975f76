import type { Rule } from "../rule";
import { causeReports } from "./shared/causes";

export const missingPermission: Rule = {
  id: "live/missing-permission",
  severity: "warning",
  summary: "kro itself may not read or write an object.",
  check: { live: (inspection) => causeReports(inspection, "missing-permission") },
};
