import { literalFaults } from "../../kro/model/literals";
import { isMisplacedTernary } from "../../kro/model/typekro-leftovers";
import { code } from "../../text/words";
import { pathText } from "../../yaml/tree";
import type { Rule } from "../rule";

export const misplacedTernary: Rule = {
  id: "structure/misplaced-ternary",
  severity: "error",
  summary: "TypeKro wrote a ternary at a guessed path, which the kind lacks.",
  check: {
    *resource(graph) {
      for (const fault of literalFaults(graph)) {
        if (fault.fault !== "unknown-field" || !isMisplacedTernary(fault, graph.source)) continue;
        yield {
          range: fault.entry.key,
          message:
            `${fault.resource.gvk?.kind} has no field ${code(pathText([...fault.path, fault.entry.name]))}. TypeKro guessed this place ` +
            `for a ternary, and froze the real field at one branch.`,
          cure: "use `Cel.cond`.",
        };
      }
    },
  },
};
