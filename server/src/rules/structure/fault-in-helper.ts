import { basename } from "node:path";
import type { Finding, Place } from "../../text/finding";
import { code, count, series } from "../../text/words";
import type { Report, Rule } from "../rule";

export const faultInHelper: Rule = {
  id: "structure/fault-in-helper",
  severity: "info",
  summary: "A composition reaches a fault in another file, where that is reported.",
  check: {},
};

/** Points from the composition at `head` in `path` to its findings in other files. */
export function helperReports(findings: readonly Finding[], head: Place, path: string): Report[] {
  const faults = findings.filter(({ severity }) => severity !== "info");
  const [first] = faults;
  if (!first) return [];
  const files = series([...new Set(faults.map((finding) => code(basename(finding.path ?? ""))))]);
  return [
    {
      range: head.path === path ? head.range : { start: 0, end: 0 },
      message: `This composition reaches ${count(faults.length, "fault")} in ${files}, reported there. The first: ${first.message}`,
      related: faults.map(({ path, range, rule }) => ({ path, range, message: rule })),
    },
  ];
}
