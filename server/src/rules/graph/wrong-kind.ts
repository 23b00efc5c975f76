import { RGD_KIND } from "../../kro/read/model";
import type { Rule } from "../rule";
import { wrongKind } from "../wrong-kind";

export const wrongRgdKind: Rule = {
  id: "graph/wrong-kind",
  severity: "error",
  summary: "An object is meant as an RGD, but its `kind` or `apiVersion` says otherwise.",
  check: {
    *nearMiss(miss) {
      if (miss.meant?.kind !== RGD_KIND) return;
      yield wrongKind(miss, miss.meant, "The API server will not take this for an RGD, so it was not checked.");
    },
  },
};
