import { contradiction } from "../../kro/model/guards";
import { inclusionOf } from "../../kro/model/inclusion";
import { referencesOf } from "../../kro/model/topology";
import { cureNote } from "../../kro/model/typekro-leftovers";
import type { GraphNode } from "../../kro/read/model";
import { code } from "../../text/words";
import type { Rule } from "../rule";

export const neverIncluded: Rule = {
  id: "runtime/never-included",
  severity: "warning",
  summary: "A resource needs two conditions that cannot both hold, so kro always skips it.",
  check: {
    *rgd(rgd) {
      const clashOf = (resource: GraphNode | undefined) =>
        resource && contradiction(inclusionOf(rgd).requirements(resource));
      for (const resource of rgd.source.resources) {
        const clash = clashOf(resource);
        const references = referencesOf(rgd, resource);
        // One that only follows such a resource is cured with it.
        if (!clash || !resource.idNode || references.some(({ target }) => clashOf(rgd.source.resource(target))))
          continue;
        const [first, second] = clash.map(({ field }) => code(field.resource?.id ?? ""));
        const why = clash.every(({ field }) => field.resource === resource)
          ? "its `includeWhen` contradicts itself"
          : `it needs the conditions of both ${first} and ${second}, which exclude each other. ` +
            "A resource is skipped with any resource that it names, even in a branch that does not run";
        yield {
          range: resource.idNode,
          message: `kro never creates ${code(resource.id)}: ${why}.${cureNote(rgd)}`,
          related: clash.map(({ field }) => ({ range: field.scalar, message: "This must be true." })),
        };
      }
    },
  },
};
