import { ungroup } from "../../cel/ast";
import { soundExpressions } from "../../kro/model/expression-faults";
import { insert } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import type { Rule } from "../rule";

export const presenceTest: Rule = {
  id: "structure/presence-test",
  severity: "warning",
  summary: "A rendered `includeWhen` tests whether a boolean is set, and not whether it is true.",
  check: {
    *resource(graph) {
      for (const expression of graph.source.rendered ? soundExpressions(graph) : []) {
        const test = ungroup(expression.parsed.root);
        const [field] = test.kind === "call" && test.name.text === "has" ? test.args : [];
        if (expression.field.position !== "includeWhen" || field?.kind !== "select") continue;
        const owner = graph.checked(expression).types.get(field.operand);
        if (owner?.kind !== "struct" || owner.field(field.field.text)?.kind !== "bool") continue;
        const name = expression.textOf(field);
        yield {
          range: expression.rangeOf(test),
          message: `This is true even when ${code(name)} is \`false\`, as it only asks whether it is set.`,
          cure: "compare with `=== true`.",
          fixes: unsafeFix(
            "Test the value too, until the next render",
            expression.edit(insert(test.end, ` && ${name}`)),
          ),
        };
      }
    },
  },
};
