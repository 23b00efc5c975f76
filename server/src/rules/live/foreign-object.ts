import type { Rule } from "../rule";
import { causeReports, isRefused } from "./shared/causes";
import { managersText, placeOf } from "./shared/inspection";

export const foreignObject: Rule = {
  id: "live/foreign-object",
  severity: "warning",
  summary: "An object has the name that the RGD renders, but is not this instance's.",
  check: {
    *live(inspection) {
      yield* causeReports(inspection, "foreign-object");
      for (const { resource, name, state, managers } of inspection.absent) {
        if (isRefused(inspection, resource)) continue;
        const range = placeOf(inspection, resource);
        const by = managers.length > 0 ? ` It is managed by ${managersText(managers)}.` : "";
        if (state === "taken")
          yield {
            range,
            message: `${name} belongs to another ApplySet, so kro refuses to apply it for this instance.${by}`,
          };
        if (state === "unapplied")
          yield { range, message: `${name} exists, but kro has not applied it.${by} kro takes it over when it does.` };
      }
    },
  },
};
