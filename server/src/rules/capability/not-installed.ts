import { gvkName } from "../../kube/gvk";
import { definitionPlace } from "../../kube/schema/catalog";
import { code } from "../../text/words";
import type { Rule } from "../rule";
import { kindAvailability } from "./shared/availability";

export const notInstalled: Rule = {
  id: "capability/not-installed",
  severity: "warning",
  summary: "The workspace defines a kind that the cluster does not have yet.",
  curedElsewhere: true,
  check: {
    *topology(topology, { catalog }) {
      for (const availability of kindAvailability(topology, catalog)) {
        if (availability.state !== "not-installed") continue;
        const { kind, view, lookup } = availability;
        const origin = lookup.definition?.origin;
        const defined = origin && "path" in origin ? origin : undefined;
        yield {
          ...kind.kind.place,
          message:
            `The workspace defines ${code(gvkName(kind.gvk))}, but the cluster of context ${code(view.name)} does not serve it yet. ` +
            `Apply its ${defined?.source === "rgd" ? "RGD" : "definition"} first.`,
          related: defined ? [{ ...definitionPlace(defined), message: "It is defined here." }] : [],
        };
      }
    },
  },
};
