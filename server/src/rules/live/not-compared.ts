import type { Rule } from "../rule";
import { gapReports } from "./shared/gaps";

export const notCompared: Rule = {
  id: "live/not-compared",
  severity: "info",
  summary: "An inspection is partial, because a resource cannot be rendered for the instance.",
  check: { live: (inspection) => gapReports(inspection, ["unrendered"]) },
};
