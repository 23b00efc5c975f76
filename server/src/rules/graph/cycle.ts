import { topologyOf } from "../../kro/model/topology";
import { cycles } from "../../kro/topology/order";
import { code } from "../../text/words";
import type { Rule } from "../rule";

export const cycle: Rule = {
  id: "graph/cycle",
  severity: "error",
  summary: "Resources wait for each other, or one waits for itself.",
  check: {
    *graph(graph) {
      const topology = topologyOf(graph);
      const { node } = graph.source.grammar.words;
      for (const { id, role, references } of topology.resources) {
        for (const { place } of references.filter(({ target }) => target === id)) {
          yield {
            ...place,
            message:
              role === "graph"
                ? `A node of ${code(id)} cannot read ${code(id)} itself. Name its sibling directly.`
                : `${code(id)} cannot read itself: it does not exist until its own expressions have values. Only \`readyWhen\` can name it.`,
          };
        }
      }
      for (const edges of cycles(topology)) {
        const last = edges.at(-1);
        if (!last) continue;
        const ids = [...edges.map(({ from }) => from.id), last.reference.target];
        yield {
          ...last.reference.place,
          message: `These ${node}s wait for each other, so none can be created first: ${ids.map(code).join(" → ")}. Build one of the values from ${graph.spec ? "`schema`" : "a `def`"} instead.`,
          related: edges.map(({ from, reference }) => ({
            ...reference.place,
            message: `${code(from.id)} reads ${code(reference.target)} here.`,
          })),
        };
      }
    },
  },
};
