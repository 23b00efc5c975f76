import { leftoversMatching } from "../../kro/model/typekro-leftovers";
import type { Rule } from "../rule";

export const enumeratedMap: Rule = {
  id: "structure/enumerated-map",
  severity: "warning",
  summary: "TypeKro listed the keys of a spec map while rendering, and got only its placeholder.",
  check: {
    *resource(graph) {
      const found = leftoversMatching(graph, /__typekroSchemaKey/);
      const isBare = (index: number) => !found[index]?.text.value.includes("${");
      for (const [index, { range, text }] of found.entries()) {
        // The placeholder shows twice, as a name and in the expression for its value.
        if (!isBare(index) && index > 0 && isBare(index - 1) && found[index - 1]?.text.parent === text.parent) continue;
        yield {
          range,
          message:
            "The composition spreads or lists a map from the spec, whose keys are not known while it renders. " +
            `An instance's own keys never arrive here.`,
          cure: "pass the map whole, or join maps with CEL's `merge`.",
        };
      }
    },
  },
};
