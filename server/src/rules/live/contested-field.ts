import type { Rule } from "../rule";
import { driftsOf, fieldText, groupBy, managersText, nounOf, someOf } from "./shared/inspection";

export const contestedField: Rule = {
  id: "live/contested-field",
  severity: "info",
  summary: "A declared field has the right value, but another manager owns it too.",
  check: {
    *live(inspection) {
      // An adopted object shares nearly every field, so each rival is reported once.
      for (const drifts of groupBy(driftsOf(inspection, "shared"), ({ name, managers }) => [name, managers])) {
        const [{ name, range, managers }, ...others] = drifts;
        const [is, it] = others.length > 0 ? ["are", "they stay"] : ["is", "it stays"];
        yield {
          range,
          message: `${someOf(drifts.map(fieldText))} of ${name} ${is} as declared, but also owned by ${managersText(managers)}. If dropped from the ${nounOf(inspection)}, ${it} on the object.`,
          related: others.map((drift) => ({ range: drift.range, message: `${fieldText(drift)} is shared too.` })),
        };
      }
    },
  },
};
