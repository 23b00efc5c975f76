import { haltsAll } from "../../kro/diagnosis/model";
import type { Rule } from "../rule";
import { causeReports } from "./shared/causes";
import { placeOf } from "./shared/inspection";

export const missingObject: Rule = {
  id: "live/missing-object",
  severity: "warning",
  summary: "An object that the RGD renders, or refers to, is not in the cluster.",
  check: {
    *live(inspection) {
      yield* causeReports(inspection, "missing-object");
      const { causes } = inspection.diagnosis;
      for (const { resource, name, state } of inspection.absent) {
        if (state !== "missing" && state !== "unserved") continue;
        // The diagnosis says why kro has not made it.
        if (causes.some((cause) => cause.resource === resource || haltsAll(cause))) continue;
        const because = state === "unserved" ? ", because the cluster does not serve its kind at that version" : "";
        const outlook =
          resource?.external || resource?.role === "patch"
            ? "kro waits for it."
            : "kro has not applied it yet, or it was deleted since.";
        yield { range: placeOf(inspection, resource), message: `${name} does not exist${because}. ${outlook}` };
      }
    },
  },
};
