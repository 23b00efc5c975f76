import { OWNERSHIP_LABELS } from "../../kube/ownership/labels";
import { code } from "../../text/words";
import type { Rule } from "../rule";
import { labelKeys, refusedPrefix, removal } from "./shared/keys";

export const handSetLabel: Rule = {
  id: "ownership/hand-set-label",
  severity: "warning",
  summary: "One of kro's ownership labels is set by hand.",
  check: {
    *topology(topology, { kro }) {
      for (const placed of labelKeys(topology)) {
        const { key, use } = placed;
        const consequence = (use === "object" || use === "template") && OWNERSHIP_LABELS.get(key.name)?.[use];
        if (!consequence || refusedPrefix(placed, kro.release)) continue;
        const why = topology.standalone ? "It makes the object pass for a part of an instance." : consequence;
        yield { ...key.place, message: `${code(key.name)} is kro's to set. ${why}`, fixes: removal(key) };
      }
    },
  },
};
