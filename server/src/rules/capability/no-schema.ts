import { topologyOf } from "../../kro/model/topology";
import { stampsGraph } from "../../kro/read/standalone";
import { gvkName } from "../../kube/gvk";
import type { KindLookup } from "../../kube/schema/catalog";
import { emptyAt } from "../../text/range";
import { code } from "../../text/words";
import type { Rule } from "../rule";
import { kindAvailability } from "./shared/availability";

const MOST_FILES = 5;

export const noSchema: Rule = {
  id: "capability/no-schema",
  severity: "info",
  summary: "A kind has no schema here, so its fields were not checked.",
  curedElsewhere: true,
  check: {
    *graph(graph, { catalog }) {
      // A stamped Graph is checked as a Graph, which takes no schema.
      const said = new Set(
        graph.source.resources.flatMap((each) => (stampsGraph(each) && each.gvk ? gvkName(each.gvk) : [])),
      );
      for (const { state, kind, lookup } of kindAvailability(topologyOf(graph), catalog)) {
        const name = gvkName(kind.gvk);
        if (state !== "no-schema" || said.has(name)) continue;
        said.add(name);
        const { message, paths = [] } = cause(code(name), lookup);
        const related = paths
          .slice(0, MOST_FILES)
          .map((path) => ({ path, range: emptyAt(0), message: "One is here." }));
        yield { ...kind.kind.place, message, related, offers: lookup.mayBeCatalogued ? [{ kind: "catalog" }] : [] };
      }
    },
  },
};

function cause(
  name: string,
  { rivals, unparsed, unfetched }: KindLookup,
): { message: string; paths?: readonly string[] } {
  const result = "so its fields were not checked.";
  if (rivals) return { message: `${name} has differing definitions that are equally near, ${result}`, paths: rivals };
  if (unfetched) return { message: `No schema for ${name} is at hand, ${result} ${unfetched}` };
  if (unparsed?.length)
    return { message: `The CRD of ${name} is a template or is not valid YAML, ${result}`, paths: unparsed };
  return {
    message: `There is no schema for ${name}, ${result} Add its CRD to the workspace or to \`crds\`, or use a cluster.`,
  };
}
