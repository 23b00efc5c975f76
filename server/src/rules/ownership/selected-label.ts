import { OWNERSHIP_LABELS } from "../../kube/labels";
import { code } from "../../text/words";
import type { Rule } from "../rule";
import { removal } from "./keys";

export const selectedLabel: Rule = {
  id: "ownership/selected-label",
  severity: "warning",
  summary: "A selector matches on one of kro's ownership labels.",
  check: {
    *graph({ resources }) {
      for (const { keys } of resources.flatMap(({ labels }) => labels.filter(({ use }) => use === "selector"))) {
        // Without another key, removing this one would leave a selector that matches everything or nothing.
        const hasOwnKey = keys.some(({ name }) => !OWNERSHIP_LABELS.has(name));
        for (const key of keys) {
          const consequence = OWNERSHIP_LABELS.get(key.name)?.selector;
          if (!consequence) continue;
          yield {
            ...key.place,
            message: `This selects on ${code(key.name)}. ${consequence} Select on a label of your own, such as \`app\`.`,
            fixes: hasOwnKey ? removal(key) : [],
          };
        }
      }
    },
  },
};
