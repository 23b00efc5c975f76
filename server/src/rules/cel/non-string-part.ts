import { refusedLiterals } from "../../kro/model/literals";
import { resultMisfit } from "../../kro/model/result";
import { isCondition } from "../../kro/model/scope";
import { describeType } from "../../kro/model/type-words";
import { safeFix } from "../../text/finding";
import { trimValue } from "../../yaml/edits";
import type { Rule } from "../rule";
import { conversions, firstWorking } from "../shared/cel-fixes";

export const nonStringPart: Rule = {
  id: "cel/non-string-part",
  severity: "error",
  summary: "An expression beside other text is not a string.",
  check: {
    *resource(graph) {
      const refused = refusedLiterals(graph);
      for (const field of graph.source.fields) {
        const takesText =
          field.position === "template" || (field.position === "status" && !isCondition(field, graph.release));
        if (!takesText || field.whole || refused.has(field.scalar) || graph.valueOf(field)) continue;
        for (const expression of field.expressions) {
          const type = graph.resultOf(expression);
          if (graph.isText(type)) continue;
          const { root } = expression.parsed;
          const trimmed = field.padded && !resultMisfit(graph, field, type) ? trimValue(field.scalar) : undefined;
          const cause = field.padded
            ? "The white space around this expression makes the value text"
            : "This stands inside text";
          yield {
            range: expression.rangeOf(root),
            message: `${cause}, so it must be a \`string\`, but it is ${describeType(type)}.`,
            fixes: trimmed
              ? safeFix("Make it a whole expression", trimmed)
              : firstWorking(graph, expression, conversions(root, type)),
            acceptedBy: (release) => graph.isText(type, release),
          };
        }
      }
    },
  },
};
