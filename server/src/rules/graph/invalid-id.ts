import type { TypedGraph } from "../../kro/model/typed-graph";
import type { GraphNode } from "../../kro/read/node";
import type { Rule } from "../rule";
import { badName } from "./shared/naming";

/** Those that can name a node of this nested graph, or else all. */
const fieldsOf = ({ source }: TypedGraph, holder: GraphNode | undefined) =>
  holder?.withNested.flatMap(({ fields }) => fields) ?? source.fields;

export const invalidId: Rule = {
  id: "graph/invalid-id",
  severity: "error",
  summary: "A resource's id is reserved, or is not lowerCamelCase.",
  check: {
    graph: (graph) =>
      graph.source.resources.flatMap(
        ({ idNode, parent }) => (idNode && badName(graph, idNode, fieldsOf(graph, parent), "an id")) ?? [],
      ),
  },
};
