import type { Rule } from "../rule";

export const unreadable: Rule = {
  id: "yaml/unreadable",
  severity: "error",
  summary: "The file is past a limit, so it could not be checked.",
  check: {
    *file({ yaml, lost }) {
      if (yaml.refusal && lost) yield { range: lost, message: `This file was not checked: ${yaml.refusal}.` };
    },
  },
};
