import { LOOP_ITEM, leftoversMatching } from "../../kro/model/typekro-leftovers";
import type { Rule } from "../rule";

export const collapsedLoop: Rule = {
  id: "structure/collapsed-loop",
  severity: "error",
  summary: "TypeKro did not turn a loop over a spec list into `forEach`.",
  check: {
    resource: (graph) =>
      leftoversMatching(graph, LOOP_ITEM).map(({ range, refused }) => ({
        range,
        severity: refused ? "error" : "warning",
        message: "`$item` is TypeKro's stand-in for an item of a spec list, left by a loop that it only half lowered.",
        cure: "write the factory call in the loop itself, with the whole chain of list methods on one line.",
      })),
  },
};
