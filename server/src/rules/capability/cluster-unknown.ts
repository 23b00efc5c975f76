import { code } from "../../text/words";
import type { Rule } from "../rule";
import { kindAvailability } from "./shared/availability";

export const clusterUnknown: Rule = {
  id: "capability/cluster-unknown",
  severity: "info",
  summary: "The cluster could not say which kinds it serves.",
  curedElsewhere: true,
  check: {
    *topology(topology, { catalog }) {
      const unanswered = kindAvailability(topology, catalog).find(
        (availability) => availability.unanswered,
      )?.unanswered;
      if (!unanswered || !catalog.cluster) return;
      yield {
        ...topology.place,
        message: `It is not known whether context ${code(catalog.cluster.name)} serves these kinds (${unanswered.reason}). ${unanswered.detail}`,
      };
    },
  },
};
