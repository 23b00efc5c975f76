import { leftoversMatching } from "../../kro/model/typekro-leftovers";
import type { Rule } from "../rule";

// `NaN` may run straight into a unit or a suffix, as in `NaNMi`, but no word runs into it.
const NAN = /(?<![A-Za-z"'])NaN/;

export const notANumber: Rule = {
  id: "structure/not-a-number",
  severity: "warning",
  summary: "JavaScript did arithmetic or `+` on a spec value, and rendered `NaN`.",
  check: {
    resource: (graph) =>
      leftoversMatching(graph, NAN)
        .filter(({ text, refused }) => !refused && !text.value.trim().includes("\n"))
        .map(({ range }) => ({
          range,
          message:
            "Every instance gets the text `NaN` here: the composition did arithmetic or `+` on a spec value, which has " +
            `no value while it renders.`,
          cure: "use a template literal for text, and `Cel.expr` for sums.",
        })),
  },
};
