import { isFrozenCondition } from "../../kro/model/typekro-leftovers";
import type { Rule } from "../rule";

export const frozenCondition: Rule = {
  id: "structure/frozen-condition",
  severity: "error",
  summary: "JavaScript worked out an `includeWhen` while TypeKro rendered, so it is a constant.",
  check: {
    resource: ({ source }) =>
      source.fields
        .filter((field) => isFrozenCondition(field, source))
        .map(({ scalar, whole }) => ({
          range: scalar,
          severity: whole ? "warning" : "error",
          message: "JavaScript worked this condition out while TypeKro rendered, so no instance can change it.",
          cure: "give `withIncludeWhen` a `Cel.expr`, and not a comparison or a `!`.",
        })),
  },
};
