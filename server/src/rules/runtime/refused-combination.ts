import type { Rule } from "../rule";
import { refusedFor, reportOf } from "./shared/refusals";

export const refusedCombination: Rule = {
  id: "runtime/refused-combination",
  severity: "warning",
  summary: "Fields of a template contradict each other, so the API server refuses the object.",
  check: { resource: (graph) => refusedFor(graph, "conflict").map(reportOf) },
};
