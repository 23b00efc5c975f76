import { contradiction } from "../../kro/model/guards";
import { inclusionOf } from "../../kro/model/inclusion";
import { referencesOf } from "../../kro/model/topology";
import type { GraphNode } from "../../kro/read/node";
import { code } from "../../text/words";
import type { Rule } from "../rule";

export const neverIncluded: Rule = {
  id: "runtime/never-included",
  severity: "warning",
  summary: "A resource needs two conditions that cannot both hold, so kro always skips it.",
  check: {
    *resource(graph) {
      const clashOf = (resource: GraphNode | undefined) =>
        resource && contradiction(inclusionOf(graph).requirements(resource));
      for (const resource of graph.source.resources) {
        const clash = clashOf(resource);
        const references = referencesOf(graph, resource);
        // One that only follows such a resource is cured with it.
        if (!clash || !resource.idNode || references.some(({ target }) => clashOf(graph.source.resource(target))))
          continue;
        const [first, second] = clash.map(({ field }) => code(field.resource?.path ?? ""));
        const isOwn = clash.every(({ field }) => field.resource === resource);
        const why = isOwn
          ? "its `includeWhen` contradicts itself"
          : `it needs the conditions of both ${first} and ${second}, which exclude each other. ` +
            "A resource is skipped with any resource that it names, even in a branch that does not run";
        yield {
          range: resource.idNode,
          message: `kro never creates ${code(resource.id)}: ${why}.`,
          unlessExplainedIn: isOwn ? clash.map(({ field }) => field.scalar) : undefined,
          related: clash.map(({ field }) => ({ range: field.scalar, message: "This must be true." })),
        };
      }
    },
  },
};
