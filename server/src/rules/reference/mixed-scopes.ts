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
      for (const field of graph.source.fields) {
        if (!field.resource?.parent || field.position === "readyWhen") continue;
        // kro joins all the expressions of a string into one.
        const reads = field.expressions.flatMap((expression) =>
          (expression.wellFormed ? namesSeenByKro(graph, expression) : []).flatMap((ident) => {
            const binding = bindingOf(ident.name, field, graph);
            const isRead = binding?.kind === "resource" && binding.resource.role !== "patch";
            return isRead ? { expression, ident, resource: binding.resource } : [];
          }),
        );
        const [first] = reads;
        const other = reads.find(({ resource }) => resource.parent !== first?.resource.parent);
        if (!first || !other) continue;
        const subject = first.expression === other.expression ? "One expression" : "All the expressions of one string";
        yield {
          range: other.expression.rangeOf(other.ident),
          message:
            `${subject} can read only one scope, and this one reads ${homeOf(first.resource)} and ${homeOf(other.resource)}. ` +
            "Copy the outer value into a `def` of this graph, and read that.",
          related: [{ range: first.expression.rangeOf(first.ident), message: "The other scope is read here." }],
        };
      }
    },
  },
};
