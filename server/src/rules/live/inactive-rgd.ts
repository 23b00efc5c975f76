import type { Rule } from "../rule";
import { causeReports } from "./shared/causes";

export const inactiveRgd: Rule = {
  id: "live/inactive-rgd",
  severity: "warning",
  summary: "kro does not serve this RGD or Graph, and says why.",
  check: { live: (inspection) => causeReports(inspection, "inactive-rgd") },
};
