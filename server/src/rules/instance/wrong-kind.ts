import { RGD_KIND } from "../../kro/read/rgd";
import { GRAPH_GVK } from "../../kro/read/standalone";
import type { Rule } from "../rule";
import { wrongKindReport } from "../shared/wrong-kind";

export const wrongKind: Rule = {
  id: "instance/wrong-kind",
  severity: "warning",
  summary: "An object nearly names the kind of an RGD, but has another version, group or letter case.",
  check: {
    *nearMiss(miss) {
      if (!miss.meant || miss.meant.kind === RGD_KIND || miss.meant === GRAPH_GVK) return;
      yield wrongKindReport(miss, miss.meant, "No RGD here defines this kind as it is written, so it was not checked.");
    },
  },
};
