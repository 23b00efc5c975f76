import { refusedByKubectl } from "../../yaml/strictness";
import type { Rule } from "../rule";

export const syntax: Rule = {
  id: "yaml/syntax",
  severity: "error",
  summary: "The file is not valid YAML.",
  check: { file: ({ yaml }) => [...yaml.problems, ...refusedByKubectl(yaml)] },
};
