import { code } from "../../text/words";
import type { Rule } from "../rule";
import { placeOf, someOf } from "./shared/inspection";

export const strippedLabels: Rule = {
  id: "live/stripped-labels",
  severity: "warning",
  summary: "A label guard removes kro's own labels, so kro cannot prune.",
  check: {
    *live(inspection) {
      const { stripped } = inspection;
      const [first] = stripped;
      if (!first) return;
      const guard = first.labelGuard
        ? `The label guard ${code(first.labelGuard.name)}`
        : "A label guard or another admission policy";
      yield {
        range: placeOf(inspection, first.resource),
        message:
          `kro applied ${someOf(stripped.map(({ name }) => name))} with its ownership labels, which were not stored. ` +
          `${guard} does not exempt kro's user, so kro can neither prune nor delete what it makes. ` +
          "Write the guard again with the right `--kro-user`.",
      };
      for (const { name } of stripped.filter(({ orphaned }) => orphaned)) {
        yield {
          range: placeOf(inspection, undefined),
          message: `${name} is an orphan: kro applied it for this instance and would have removed it, but cannot find it without its labels. Delete it yourself.`,
        };
      }
    },
  },
};
