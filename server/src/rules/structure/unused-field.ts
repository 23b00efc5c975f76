import { specFieldsReadBy } from "../../kro/model/references";
import { code } from "../../text/words";
import { entriesOf, nodeAt } from "../../yaml/tree";
import type { Rule } from "../rule";

export const unusedField: Rule = {
  id: "structure/unused-field",
  severity: "warning",
  summary: "Nothing reads a spec field, which in a rendered RGD hints at a frozen branch.",
  // Compositions that also run in direct mode declare many fields that their RGD has no use for.
  optIn: true,
  check: {
    *rgd({ source, expressions }) {
      const read = specFieldsReadBy(expressions);
      if (read === "any") return;
      const hint = source.rendered
        ? " If the composition tests it, that branch was frozen when TypeKro rendered it."
        : "";
      for (const { name, key } of entriesOf(nodeAt(source.schema, "spec"))) {
        if (!read.has(name) && name !== "typekroArtifactBindings")
          yield { range: key, message: `Nothing reads ${code(name)}, so setting it has no effect.${hint}` };
      }
    },
  },
};
