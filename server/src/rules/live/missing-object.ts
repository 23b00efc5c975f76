import type { Rule } from "../rule";
import { placeOf } from "./shared/inspection";

export const missingObject: Rule = {
  id: "live/missing-object",
  severity: "warning",
  summary: "An object that the RGD renders, or refers to, is not in the cluster.",
  check: {
    *live(inspection) {
      for (const { resource, name, state } of inspection.absent) {
        if (state !== "missing" && state !== "unserved") continue;
        const because = state === "unserved" ? ", because the cluster does not serve its kind at that version" : "";
        const outlook = resource?.external
          ? "kro waits for it."
          : "The instance's conditions may say why kro has not applied it.";
        yield { range: placeOf(inspection, resource), message: `${name} does not exist${because}. ${outlook}` };
      }
    },
  },
};
