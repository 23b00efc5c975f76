import type { Rule } from "../rule";
import { badName } from "./shared/naming";

export const invalidId: Rule = {
  id: "graph/invalid-id",
  severity: "error",
  summary: "A resource's id is reserved, or is not lowerCamelCase.",
  check: {
    rgd: (rgd) =>
      rgd.source.resources.flatMap(({ idNode }) => (idNode && badName(rgd, idNode, rgd.source.fields, "an id")) ?? []),
  },
};
