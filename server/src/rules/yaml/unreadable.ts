import type { Rule } from "../rule";

export const unreadable: Rule = {
  id: "yaml/unreadable",
  severity: "error",
  summary: "The file could not be checked: it is past a limit, or not UTF-8.",
  check: {
    *file({ yaml, fragments, lostRgd }) {
      if (yaml.refusal && lostRgd) yield { range: lostRgd, message: `This file was not checked: ${yaml.refusal}.` };
      for (const { reason, range } of fragments) {
        if (reason === "encoding")
          yield { range, message: "This file was not checked: it is UTF-16. Save it as UTF-8." };
      }
    },
  },
};
