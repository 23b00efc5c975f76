import { code } from "../../text/words";
import type { Rule } from "../rule";
import { standings } from "./standing";

export const clusterUnknown: Rule = {
  id: "capability/cluster-unknown",
  severity: "info",
  summary: "The cluster could not say which kinds it serves.",
  check: {
    *graph(graph, { catalog }) {
      const unanswered = standings(graph, catalog).find((standing) => standing.unanswered)?.unanswered;
      if (!unanswered || !catalog.cluster) return;
      yield {
        ...graph.place,
        message: `It is not known whether context ${code(catalog.cluster.name)} serves these kinds (${unanswered.reason}). ${unanswered.detail}`,
      };
    },
  },
};
