import { causeOf } from "../../kro/model/expression-faults";
import { code } from "../../text/words";
import type { Rule } from "../rule";

export const pastedJavascript: Rule = {
  id: "structure/pasted-javascript",
  severity: "error",
  summary: "TypeKro copied JavaScript that it could not translate into an expression.",
  check: {
    *resource(graph) {
      for (const expression of graph.expressions) {
        const cause = causeOf(graph, expression);
        if (cause?.kind !== "javascript") continue;
        yield {
          range: expression.rangeOf(cause.range),
          message: `${code(expression.textOf(cause.range))} is not CEL: TypeKro copied it from the source as it stood.`,
          cure: "write this with `Cel.expr` or `Cel.has`.",
        };
      }
    },
  },
};
