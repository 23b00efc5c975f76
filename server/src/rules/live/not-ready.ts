import type { Rule } from "../rule";
import { causeReports } from "./shared/causes";

export const notReady: Rule = {
  id: "live/not-ready",
  severity: "warning",
  summary: "A `readyWhen` is false, so the instance waits.",
  check: { live: (inspection) => causeReports(inspection, "not-ready") },
};
