import { RGD_KIND } from "../../kro/read/rgd";
import { GRAPH_GVK } from "../../kro/read/standalone";
import type { Rule } from "../rule";
import { wrongKindReport } from "../shared/wrong-kind";

export const wrongKind: Rule = {
  id: "graph/wrong-kind",
  severity: "error",
  summary: "An object is meant as an RGD or a Graph, but its `kind` or `apiVersion` says otherwise.",
  check: {
    *nearMiss(miss) {
      const what = miss.meant === GRAPH_GVK ? "a Graph" : miss.meant?.kind === RGD_KIND && "an RGD";
      if (!miss.meant || !what) return;
      yield wrongKindReport(miss, miss.meant, `The API server will not take this for ${what}, so it was not checked.`);
    },
  },
};
