import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Field } from "../../kro/read/node";
import { OMIT_GATE } from "../../kro/releases";
import type { Related } from "../../text/finding";
import { pathText } from "../../yaml/tree";
import type { Rule } from "../rule";

export const misplacedOmit: Rule = {
  id: "cel/misplaced-omit",
  severity: "error",
  summary: "`omit()` is used without its feature gate, or where a value is mandatory.",
  gathers: true,
  check: {
    *resource(graph) {
      const ungated: Related[] = [];
      for (const expression of graph.expressions) {
        if (!expression.wellFormed) continue;
        for (const [call, name] of graph.checked(expression).calls) {
          if (name !== "omit") continue;
          const range = expression.rangeOf(call);
          const message = misplacement(graph, expression.field);
          if (message) yield { range, message };
          else if (!graph.omitEnabled) ungated.push({ range, message: "`omit()` is used here too." });
        }
      }
      // One setting cures them all, so it is said once.
      const [first, ...related] = ungated;
      if (!first) return;
      yield {
        range: first.range,
        message: `\`omit()\` needs kro's feature gate \`${OMIT_GATE}\`. If your kro has it on, add it to \`featureGates\` in kro-analyzer.yaml, or pass \`--feature-gates\`.`,
        // A cluster that told its version but not its gates may well have this one on.
        severity: graph.kro.gatesKnown ? "error" : "warning",
        related,
        offers: [{ kind: "feature-gate", gate: OMIT_GATE }],
      };
    },
  },
};

function misplacement(graph: TypedGraph, { position, path, resource }: Field): string | undefined {
  if (position === "includeWhen" && graph.spec) return undefined;
  if (position !== "template")
    return `\`omit()\` drops a field of a template, so it cannot be used in \`${position}\`.`;
  if (resource?.role === "def") return undefined;
  const needsNamespace =
    (!graph.source.namespaced || !graph.spec) && resource && graph.definitionOf(resource)?.namespaced;
  const at = pathText(path);
  return at === "metadata.name" || (at === "metadata.namespace" && needsNamespace)
    ? `\`${at}\` identifies the object, so it cannot be omitted.`
    : undefined;
}
