import { leftoversMatching, MARKER } from "../../kro/model/typekro-leftovers";
import type { Rule } from "../rule";

export const leakedMarker: Rule = {
  id: "structure/leaked-marker",
  severity: "warning",
  summary: "TypeKro's stand-in for a spec value is left in the RGD as text.",
  check: {
    resource: (graph) =>
      leftoversMatching(graph, MARKER).map(({ range, refused }) => ({
        range,
        severity: refused ? "error" : "warning",
        message:
          "This is TypeKro's stand-in for a spec value. The composition used it as a key, or changed it as a string, " +
          `so no instance's value takes its place.`,
        cure: "do that work in `Cel.expr`.",
      })),
  },
};
