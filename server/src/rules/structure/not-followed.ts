import type { Rule } from "../rule";

export const notFollowed: Rule = {
  id: "structure/not-followed",
  severity: "info",
  summary: "A composition is past the limits of the analysis, so part of it was not checked.",
  check: {},
};

export const CUT_SHORT =
  "This file's compositions are too large or too deeply nested to follow to the end, so part of them was not checked.";
