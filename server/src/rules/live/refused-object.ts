import type { Rule } from "../rule";
import { causeReports } from "./shared/causes";

export const refusedObject: Rule = {
  id: "live/refused-object",
  severity: "warning",
  summary: "The API server refuses an object that kro applies.",
  check: { live: (inspection) => causeReports(inspection, "refused-object") },
};
