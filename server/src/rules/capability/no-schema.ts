import { gvkName } from "../../kube/gvk";
import { graphOf } from "../../rgd/graph";
import { emptyAt } from "../../text/range";
import { code } from "../../text/words";
import type { Rule } from "../rule";
import { standings } from "./standing";

const MOST_RIVALS = 5;

export const noSchema: Rule = {
  id: "capability/no-schema",
  severity: "info",
  summary: "A kind has no schema here, so its fields were not checked.",
  check: {
    *rgd(rgd, { catalog }) {
      const said = new Set<string>();
      for (const { state, kind, lookup } of standings(graphOf(rgd), catalog)) {
        const name = gvkName(kind.gvk);
        if (state !== "no-schema" || said.has(name)) continue;
        said.add(name);
        yield {
          ...kind.kind.place,
          message: lookup.rivals
            ? `${code(name)} has differing definitions that are equally near, so its fields were not checked.`
            : `There is no schema for ${code(name)}, so its fields were not checked. Add its CRD to the workspace or to \`crds\`, or use a cluster.`,
          related: lookup.rivals
            ?.slice(0, MOST_RIVALS)
            .map((path) => ({ path, range: emptyAt(0), message: "One is here." })),
        };
      }
    },
  },
};
