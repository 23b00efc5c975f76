import type { Rule } from "../rule";
import { causeReports } from "./shared/causes";

export const failedExpression: Rule = {
  id: "live/failed-expression",
  severity: "warning",
  summary: "An expression fails with this instance's values.",
  check: { live: (inspection) => causeReports(inspection, "failed-expression") },
};
