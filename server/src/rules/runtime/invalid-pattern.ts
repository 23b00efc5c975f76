import { stringConstant } from "../../cel/ast";
import { patternFault } from "../../cel/libraries/validators";
import { soundExpressions } from "../../kro/model/expression-faults";
import type { Rule } from "../rule";

export const invalidPattern: Rule = {
  id: "runtime/invalid-pattern",
  severity: "warning",
  summary: "A pattern given to `matches` is not valid RE2, which kro finds out only for an instance.",
  check: {
    *resource(graph) {
      for (const expression of soundExpressions(graph)) {
        for (const [call, name] of graph.checked(expression).calls) {
          const argument = name === "matches" ? call.args.at(-1) : undefined;
          const pattern = stringConstant(argument);
          const fault = pattern && patternFault(pattern);
          if (!argument || !fault) continue;
          yield {
            range: expression.rangeOf(argument),
            message: `${fault} The expression fails whenever it gets here.`,
          };
        }
      }
    },
  },
};
