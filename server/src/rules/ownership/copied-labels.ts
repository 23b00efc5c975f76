import { code } from "../../text/words";
import type { Rule } from "../rule";

const CONSEQUENCES = {
  object: "This object then carries kro's marks for another one, wherever kro does not overwrite them.",
  template: "What is made from this template then passes for kro's own, and changes with every kro upgrade.",
  selector:
    "Pods do not carry those, and `kro.run/kro-version` changes on an upgrade, so the selector matches nothing.",
};

export const copiedLabels: Rule = {
  id: "ownership/copied-labels",
  severity: "warning",
  summary: "A live object's labels are copied whole, and kro's ownership labels with them.",
  check: {
    *topology(topology) {
      for (const { use, copies } of topology.resources.flatMap(({ labels }) => labels)) {
        if (use === "annotations") continue;
        for (const { from, place, fixes } of copies) {
          const what =
            from === "schema"
              ? "the instance's live labels, among them `applyset.kubernetes.io/id` and `kro.run/kro-version`"
              : `the live labels of ${code(from)}, among them ${topology.standalone ? "" : "`applyset.kubernetes.io/part-of` and "}\`kro.run/node-id\``;
          yield {
            ...place,
            message: `This copies ${what}. ${CONSEQUENCES[use]} Name the labels that you want.`,
            fixes: fixes(),
          };
        }
      }
    },
  },
};
