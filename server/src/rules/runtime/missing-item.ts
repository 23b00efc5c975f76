import type { Expr } from "../../cel/ast";
import { soundExpressions } from "../../kro/model/expression-faults";
import { type MissingItem, missingItemsIn } from "../../kro/model/presence/empty";
import { pathOf } from "../../kro/model/presence/paths";
import type { Rule } from "../rule";
import { optionalReadFix } from "../shared/cel-fixes";
import { harmIn } from "../shared/lack";

const BOUND = "or give it a default that has the item";

const WORDING: Record<MissingItem["cause"], readonly [why: string, otherwise: string]> = {
  default: ["The field's default does not have this item", BOUND],
  fallback: ["The fallback is empty, so it does not have this item", BOUND],
  metadata: ["An instance need not have this key", "or make it a spec field"],
  selector: ["The selector may match nothing", "or, to wait on purpose, refer to the object by name"],
  collection: ["The collection may have too few members", "or test its `size()` first"],
  filter: [
    "The filter may keep nothing",
    "or, to wait on purpose, say so in the `readyWhen` of the resource that is read",
  ],
  split: ["The text need not have so many parts", "or give the field a `pattern`"],
};

export const missingItem: Rule = {
  id: "runtime/missing-item",
  severity: "warning",
  summary: "An index or a key is read from a list or map that may not have it.",
  check: {
    *resource(graph) {
      if (graph.source.rendered) return;
      const seen = new Set<string>();
      const isNew = (node: Expr) => seen.size < seen.add(pathOf(node)).size;
      for (const expression of soundExpressions(graph)) {
        const { field } = expression;
        // A status field is only left unset, and `readyWhen` is there to wait.
        if (!field.resource || field.position === "readyWhen") continue;
        for (const { node, holder, cause } of missingItemsIn(graph, expression)) {
          if (!isNew(node)) continue;
          const [why, otherwise] = WORDING[cause];
          yield {
            range: expression.rangeOf({ start: holder.end, end: node.end }),
            message:
              `${why}. Without it, ${harmIn(field)} and the ${graph.source.grammar.words.reconciled} never becomes ready. ` +
              `Read it with \`?\` and a fallback, ${otherwise}.`,
            fixes: optionalReadFix(graph, expression, node),
          };
        }
      }
    },
  },
};
