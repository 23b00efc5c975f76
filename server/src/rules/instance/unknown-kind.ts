import { headOf } from "../../yaml/tree";
import type { Rule } from "../rule";

export const unknownKind: Rule = {
  id: "instance/unknown-kind",
  severity: "info",
  summary: "An object is in kro's group, but no RGD of the workspace defines its kind, so it was not checked.",
  check: {
    *nearMiss({ kind, meant }) {
      if (meant || !kind) return;
      yield { range: headOf(kind.value), message: "No RGD of the workspace defines this kind, so it was not checked." };
    },
  },
};
