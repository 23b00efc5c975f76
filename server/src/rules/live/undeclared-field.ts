import { code } from "../../text/words";
import type { Rule } from "../rule";
import { driftsOf, fieldText, managersText, nounOf } from "./shared/inspection";

export const undeclaredField: Rule = {
  id: "live/undeclared-field",
  severity: "warning",
  summary: "Another manager has added a field that the RGD does not declare.",
  check: {
    *live(inspection) {
      for (const drift of driftsOf(inspection, "added")) {
        const { name, range, managers, live, secret, steps } = drift;
        if (managers.length === 0) continue;
        const plain = !secret && typeof live !== "object" && typeof steps.at(-1) === "string";
        yield {
          range,
          message:
            `${fieldText(drift)} of ${name} is not in the ${nounOf(inspection)}. It was set${plain ? ` to ${code(JSON.stringify(live))}` : ""} by ${managersText(managers)}, ` +
            "and kro leaves it there. Declare it, remove it, or list it under `acceptedDrift`.",
        };
      }
    },
  },
};
