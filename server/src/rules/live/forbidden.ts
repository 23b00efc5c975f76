import type { Rule } from "../rule";
import { gapReports } from "./shared/gaps";

export const forbidden: Rule = {
  id: "live/forbidden",
  severity: "info",
  summary: "An inspection is partial, because this user may not read something.",
  check: { live: (inspection) => gapReports(inspection, ["forbidden"]) },
};
