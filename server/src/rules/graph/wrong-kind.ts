import { RGD_KIND } from "../../kro/read/rgd";
import type { Rule } from "../rule";
import { wrongKindReport } from "../shared/wrong-kind";

export const wrongKind: Rule = {
  id: "graph/wrong-kind",
  severity: "error",
  summary: "An object is meant as an RGD, but its `kind` or `apiVersion` says otherwise.",
  check: {
    *nearMiss(miss) {
      if (miss.meant?.kind !== RGD_KIND) return;
      yield wrongKindReport(miss, miss.meant, "The API server will not take this for an RGD, so it was not checked.");
    },
  },
};
