import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import { removeEntry } from "../../yaml/edits";
import { asMapping, asText, entryAt, isNull, nodeAt } from "../../yaml/tree";
import type { Rule } from "../rule";

/** The field of `spec` that has a finished object deleted, by group and kind. */
const TTL_FIELDS = new Map([
  ["batch/Job", "ttlSecondsAfterFinished"],
  ["jobset.x-k8s.io/JobSet", "ttlSecondsAfterFinished"],
  ["argoproj.io/Workflow", "ttlStrategy"],
]);

export const jobWithTtl: Rule = {
  id: "lifecycle/job-with-ttl",
  severity: "warning",
  summary: "A Job is deleted when it has finished, so kro creates and runs it again.",
  check: {
    *resource(graph) {
      for (const { gvk, body, role } of graph.source.resources) {
        const name = TTL_FIELDS.get(`${gvk?.group}/${gvk?.kind}`);
        const spec = asMapping(nodeAt(body, "spec"));
        const entry = name && entryAt(spec, name);
        if (role !== "template" || !spec || !entry || isNull(entry.value)) continue;
        if (asText(entry.value)?.value.includes("omit(")) continue;
        yield {
          range: entry.key,
          message:
            `The finished ${gvk?.kind} is deleted after this time, and kro then creates it again, so it runs over and over. ` +
            `Remove ${code(entry.name)} to run it once, or use a CronJob to repeat it.`,
          fixes: unsafeFix(`Remove ${code(entry.name)}`, removeEntry(spec, entry)),
        };
      }
    },
  },
};
