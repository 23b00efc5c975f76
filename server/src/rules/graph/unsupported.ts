import type { SourceGraph } from "../../kro/read/graph";
import { StandaloneGraph } from "../../kro/read/standalone";
import { FIRST_WITH_GRAPHS, GRAPH_GATE, NEWEST, RELEASES } from "../../kro/releases";
import { code } from "../../text/words";
import { headOf, nodeAt } from "../../yaml/tree";
import type { Inputs, Report, Rule } from "../rule";

const kindOf = ({ node }: SourceGraph) => headOf(nodeAt(node, "kind") ?? node);

export const unsupported: Rule = {
  id: "graph/unsupported",
  severity: "info",
  summary: "Your kro does not run a `Graph`, or its version is one that kro-analyzer does not know.",
  check: {
    *file({ sources }, inputs) {
      const [{ kro }, [first]] = [inputs, sources];
      const standalone = sources.find((source) => source instanceof StandaloneGraph);
      const refusal = standalone && whyNotRun(inputs);
      if (refusal) yield { range: kindOf(standalone), ...refusal };
      else if (first && !kro.known) {
        yield {
          range: kindOf(first),
          message:
            `kro ${kro.version} is outside the known versions, ${RELEASES[0]?.version} to ${NEWEST.version}. ` +
            `This file was judged as ${kro.release.version}, and what depends on the version is only a warning.`,
        };
      }
    },
  },
};

/** With no version known, a Graph implies one that has it. Only a cluster can tell that the gate is off. */
function whyNotRun({ kro, catalog: { cluster } }: Inputs): Omit<Report, "range"> | undefined {
  const { version } = FIRST_WITH_GRAPHS;
  if (!kro.release.graphKind && kro.source !== "assumed") {
    return {
      severity: "error",
      message: `kro ${kro.version} has no \`Graph\` kind. It needs kro ${version}, with the feature gate ${code(GRAPH_GATE)}.`,
      offers: [{ kind: "kro-version", version }],
    };
  }
  const gates = kro.source === "cluster" ? cluster?.kro?.gates : undefined;
  if (!cluster || !gates || [...gates, ...kro.gates].includes(GRAPH_GATE)) return undefined;
  return {
    severity: "warning",
    message: `The kro of context ${code(cluster.name)} has the feature gate ${code(GRAPH_GATE)} off, so nothing would act on this Graph.`,
  };
}
