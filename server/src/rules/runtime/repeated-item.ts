import type { Rule } from "../rule";
import { refusedFor, reportOf } from "./shared/refusals";

export const repeatedItem: Rule = {
  id: "runtime/repeated-item",
  severity: "warning",
  summary: "Two items of a keyed list in a template have one key, which server-side apply refuses.",
  check: { resource: (graph) => refusedFor(graph, "repeated").map(reportOf) },
};
