import { soundExpressions } from "../../kro/model/expression-faults";
import { lateGuardsIn } from "../../kro/model/presence/late-guards";
import { isHas, isStep } from "../../kro/model/presence/paths";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import type { Rule } from "../rule";
import { makeOptional, verified } from "../shared/cel-fixes";
import { harmIn } from "../shared/lack";

export const lateGuard: Rule = {
  id: "runtime/late-guard",
  severity: "warning",
  summary: "A guard covers the end of a path, while an earlier step may be absent too.",
  check: {
    *resource(graph) {
      if (graph.source.rendered) return;
      for (const expression of soundExpressions(graph)) {
        const { field } = expression;
        // There a read that fails means "not yet", just as `false` does.
        if (field.position === "readyWhen") continue;
        for (const { step, test } of lateGuardsIn(graph, expression)) {
          const awaits = field.resource && expression.textOf(step).includes(".status.");
          const edits =
            isStep(test) || isHas(test) ? verified(graph, expression, [makeOptional(expression, step)]) : undefined;
          yield {
            range: expression.rangeOf(step.kind === "select" ? step.field : step.index),
            message:
              `The guard starts too late: ${code(expression.textOf(step))} may be absent itself. While it is, no ` +
              `fallback is used, and ${harmIn(field)}. Start the guard here, with \`.?\` or \`has()\`.` +
              (awaits ? " To wait on purpose, say so in the `readyWhen` of the resource that is read." : ""),
            fixes: unsafeFix("Start the guard here with `?`", edits),
          };
        }
      }
    },
  },
};
