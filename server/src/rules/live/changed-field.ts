import type { Rule } from "../rule";
import { contrast, driftsOf, fieldText, managersText } from "./shared/inspection";

export const changedField: Rule = {
  id: "live/changed-field",
  severity: "warning",
  summary: "Another manager has changed a field that the RGD declares.",
  check: {
    *live(inspection) {
      const outlook =
        inspection.held === "suspended"
          ? "It stays so while the instance is suspended."
          : "kro sets it back whenever it applies the object.";
      for (const drift of driftsOf(inspection, "changed")) {
        const { name, range, managers } = drift;
        if (managers.length === 0) continue;
        const fate = drift.resource?.role === "patch" ? "A patch does not take a field from another manager." : outlook;
        yield {
          range,
          message: `${fieldText(drift)} of ${name} ${contrast(inspection, drift)}. It was set by ${managersText(managers)}. ${fate}`,
        };
      }
    },
  },
};
