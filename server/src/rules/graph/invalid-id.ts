import type { Rule } from "../rule";
import { badName } from "./shared/naming";

export const invalidId: Rule = {
  id: "graph/invalid-id",
  severity: "error",
  summary: "A resource's id is reserved, or is not lowerCamelCase.",
  check: {
    graph: (graph) =>
      graph.source.resources.flatMap(
        ({ idNode }) => (idNode && badName(graph, idNode, graph.source.fields, "an id")) ?? [],
      ),
  },
};
