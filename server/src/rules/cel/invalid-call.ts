import { typeErrors } from "../expressions";
import type { Rule } from "../rule";

export const invalidCall: Rule = {
  id: "cel/invalid-call",
  severity: "error",
  summary: "A macro is malformed, or a constant format or pattern is wrong.",
  check: {
    rgd: (rgd) =>
      typeErrors(rgd, "invalid-call").map(({ expression, error, acceptedBy }) => ({
        range: expression.rangeOf(error.range),
        message: error.message,
        acceptedBy,
      })),
  },
};
