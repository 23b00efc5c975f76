import { RGD_KIND } from "../../kro/read/model";
import type { Rule } from "../rule";
import { wrongKind } from "../wrong-kind";

export const wrongInstanceKind: Rule = {
  id: "instance/wrong-kind",
  severity: "warning",
  summary: "An object nearly names the kind of an RGD, but has another version, group or letter case.",
  check: {
    *nearMiss(miss) {
      if (!miss.meant || miss.meant.kind === RGD_KIND) return;
      yield wrongKind(miss, miss.meant, "No RGD here defines this kind as it is written, so it was not checked.");
    },
  },
};
