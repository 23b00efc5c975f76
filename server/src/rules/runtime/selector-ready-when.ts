import { soundExpressions } from "../../kro/model/expression-faults";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import { removeEntry } from "../../yaml/edits";
import { entryAt } from "../../yaml/tree";
import type { Rule } from "../rule";

export const selectorReadyWhen: Rule = {
  id: "runtime/selector-ready-when",
  severity: "warning",
  summary: "`readyWhen` on a selector reference can never be met once something matches.",
  check: {
    *rgdResource(graph) {
      for (const expression of soundExpressions(graph)) {
        const { position, resource } = expression.field;
        if (position !== "readyWhen" || !resource?.bySelector) continue;
        const ident = graph.checked(expression).free.find(({ name }) => name === resource.id);
        const entry = entryAt(resource.node, "readyWhen");
        if (!ident || !entry) continue;
        yield {
          range: expression.rangeOf(ident),
          message:
            `kro gives ${code(resource.id)} no value in the \`readyWhen\` of a selector, so once anything matches, ` +
            "the instance waits for ever. Test the list in the `includeWhen` of what reads it.",
          fixes: unsafeFix("Remove `readyWhen`", removeEntry(resource.node, entry)),
        };
      }
    },
  },
};
