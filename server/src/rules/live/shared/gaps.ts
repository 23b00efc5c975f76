import type { Report } from "../../rule";
import { type Gap, type Inspection, placeOf } from "./inspection";

export const gapReports = (inspection: Inspection, reasons: readonly Gap["reason"][]): Report[] =>
  inspection.gaps
    .filter(({ reason }) => reasons.includes(reason))
    .map(({ resource, message }) => ({ range: placeOf(inspection, resource), message }));
