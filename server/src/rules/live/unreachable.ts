import type { Rule } from "../rule";
import { gapReports } from "./shared/gaps";

export const unreachable: Rule = {
  id: "live/unreachable",
  severity: "info",
  summary: "An inspection is partial, because the cluster did not answer for something.",
  check: { live: (inspection) => gapReports(inspection, ["unauthorized", "unreachable", "timeout", "other"]) },
};
