import { namesSeenByKro } from "../../kro/model/references";
import { bindingOf } from "../../kro/model/scope";
import type { GraphNode } from "../../kro/read/node";
import { code } from "../../text/words";
import type { Rule } from "../rule";

const homeOf = ({ id, parent }: GraphNode): string =>
  `${code(id)} of ${parent ? code(parent.path) : "the outermost graph"}`;

export const mixedScopes: Rule = {
  id: "reference/mixed-scopes",
  severity: "error",
  summary: "One expression of a nested graph reads nodes of two scopes.",
  check: {
    *resource(graph) {
      for (const expression of graph.expressions) {
        const { field, wellFormed } = expression;
        if (!field.resource?.parent || !wellFormed || field.position === "readyWhen") continue;
        const reads = namesSeenByKro(graph, expression).flatMap((ident) => {
          const binding = bindingOf(ident.name, field, graph);
          return binding?.kind === "resource" && binding.resource.role !== "patch" ? { ident, ...binding } : [];
        });
        const [first] = reads;
        const other = reads.find(({ resource }) => resource.parent !== first?.resource.parent);
        if (!first || !other) continue;
        yield {
          range: expression.rangeOf(other.ident),
          message:
            `One expression can read only one scope, and this one reads ${homeOf(first.resource)} and ${homeOf(other.resource)}. ` +
            "Copy the outer value into a `def` of this graph, and read that.",
          related: [{ range: expression.rangeOf(first.ident), message: "The other scope is read here." }],
        };
      }
    },
  },
};
