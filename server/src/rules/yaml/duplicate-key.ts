import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import { removeEntry } from "../../yaml/edits";
import { asMapping } from "../../yaml/tree";
import type { Rule } from "../rule";

export const duplicateKey: Rule = {
  id: "yaml/duplicate-key",
  severity: "warning",
  summary: "A key is repeated, so its first value is dropped.",
  check: {
    *file({ yaml }) {
      for (const { lost, kept } of yaml.repeatedKeys) {
        const mapping = asMapping(lost.key.parent);
        const removable = mapping && mapping.entries.size > 1 && lost.value.kind === "scalar";
        yield {
          range: lost.key,
          message: `${code(lost.name)} is set again further down, and kubectl keeps only the last value.`,
          related: [{ range: kept.key, message: "This value is kept." }],
          // The author may have meant to keep both, under different keys.
          fixes: unsafeFix("Remove the value that is dropped", removable ? removeEntry(mapping, lost) : undefined),
        };
      }
    },
  },
};
