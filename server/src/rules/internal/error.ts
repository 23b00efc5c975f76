import type { Rule } from "../rule";

/** The engine reports this in place of a check that throws. */
export const error: Rule = {
  id: "internal/error",
  severity: "warning",
  summary: "A check failed, through a fault in kro-analyzer.",
  curedElsewhere: true,
  check: {},
};
