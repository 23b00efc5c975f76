import { code } from "../../text/words";
import type { Rule } from "../rule";

export const duplicateId: Rule = {
  id: "graph/duplicate-id",
  severity: "error",
  summary: "Two resources have the same id.",
  check: {
    *graph({ source }) {
      for (const resource of source.resources) {
        const first = source.scopeOf(resource).lookup(resource.id);
        if (!resource.idNode || !first?.idNode || first === resource) continue;
        yield {
          range: resource.idNode,
          message: `Another ${source.grammar.words.node} already has the id ${code(resource.id)}.`,
          related: [{ range: first.idNode, message: "It is first used here." }],
        };
      }
    },
  },
};
