import { type CauseKind, fullMessage, haltsAll, isWait } from "../../../kro/diagnosis/model";
import type { GraphNode } from "../../../kro/read/node";
import type { Report } from "../../rule";
import type { Inspection } from "./inspection";

/** The first failure and the first wait are warnings. What else holds the instance up is noted. */
export function causeReports({ diagnosis: { causes } }: Inspection, kind: CauseKind): Report[] {
  const firsts = [causes.find((cause) => !isWait(cause)), causes.find(isWait)];
  return causes
    .filter((cause) => cause.kind === kind)
    .map((cause) => ({
      range: cause.range,
      severity: firsts.includes(cause) ? "warning" : "info",
      message: fullMessage(cause),
      related: cause.related,
    }));
}

/** Whatever kro has yet to apply for such a resource is a symptom. */
export const isRefused = ({ diagnosis }: Inspection, resource: GraphNode | undefined): boolean =>
  diagnosis.causes.some((cause) => cause.resource === resource && !isWait(cause));

export const isHalted = ({ diagnosis }: Inspection): boolean => diagnosis.causes.some(haltsAll);
