import { exactScalar, exactValue } from "../../kro/render/data";
import { labelSelector } from "../../kube/validation/kinds/metadata";
import type { Refusal } from "../../kube/validation/object";
import { Place } from "../../kube/validation/place";
import { UNKNOWN_VALUE } from "../../kube/validation/unknown";
import { code } from "../../text/words";
import { isText, nodeAt, pathText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { marksOf } from "../shared/refusals";
import { isDamaged } from "../shared/render-faults";

export const invalidSelector: Rule = {
  id: "runtime/invalid-selector",
  severity: "warning",
  summary: "A reference has a selector that is not a valid label selector.",
  check: {
    *resource({ source }) {
      for (const { body, bySelector } of source.resources) {
        const selector = bySelector && nodeAt(body, "metadata", "selector");
        if (!selector || isDamaged(selector)) continue;
        const value = exactValue(selector, (scalar) =>
          isText(scalar) && /\$\{|\{\{/.test(scalar.value) ? UNKNOWN_VALUE : exactScalar(scalar),
        );
        const refusals: Refusal[] = [];
        labelSelector(new Place(value, refusals));
        for (const refusal of refusals) {
          yield {
            ...marksOf(selector, refusal),
            unlessExplainedIn: [selector],
            message: `kro cannot list objects by this selector: ${code(pathText(refusal.path))} ${refusal.message}.`,
          };
        }
      }
    },
  },
};
