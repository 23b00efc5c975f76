import { IN_COMPOSITION } from "../../kro/model/typekro-leftovers";
import type { Field } from "../../kro/read/expression";
import type { Rgd } from "../../kro/read/model";
import type { Rule } from "../rule";

export const frozenCondition: Rule = {
  id: "structure/frozen-condition",
  severity: "error",
  summary: "JavaScript worked out an `includeWhen` while TypeKro rendered, so it is a constant.",
  check: {
    rgd: ({ source }) =>
      source.fields
        .filter((field) => isFrozenCondition(field, source))
        .map(({ scalar, whole }) => ({
          range: scalar,
          severity: whole ? "warning" : "error",
          message:
            "JavaScript worked this condition out while TypeKro rendered, so no instance can change it. " +
            `${IN_COMPOSITION}: give \`withIncludeWhen\` a \`Cel.expr\`, and not a comparison or a \`!\`.`,
        })),
  },
};

export const isFrozenCondition = ({ position, whole, scalar }: Field, { rendered }: Rgd): boolean =>
  rendered && position === "includeWhen" && ["true", "false"].includes(whole?.text.trim() ?? scalar.value);
