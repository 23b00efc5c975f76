import type { Rule } from "../rule";
import { refusedFor, reportOf } from "./shared/refusals";

export const refusedByRule: Rule = {
  id: "runtime/refused-by-rule",
  severity: "warning",
  summary: "A template fails a CEL rule of its kind's CRD.",
  check: { resource: (graph) => refusedFor(graph, "rule").map(reportOf) },
};
