import { code } from "../../text/words";
import type { Rule } from "../rule";
import { groupBy, managersText, placeOf, someOf, whenPruned } from "./shared/inspection";

export const inheritedLabel: Rule = {
  id: "live/inherited-label",
  severity: "warning",
  summary: "An object carries the instance's ApplySet label, though kro did not apply it.",
  check: {
    *live(inspection) {
      const inherited = inspection.strays.filter(({ appliedByKro }) => !appliedByKro);
      for (const strays of groupBy(inherited, ({ resource, kind }) => [resource?.id, kind])) {
        const [{ resource, kind, prunable, labelGuard }, second] = strays;
        const [carries, it] = second ? ["carry", "them"] : ["carries", "it"];
        const managers = managersText(strays.flatMap((stray) => stray.managers));
        const names = someOf(strays.map(({ name }) => name));
        const finding = `${names} ${carries} this instance's ApplySet label, but kro did not apply ${it}${managers && `: ${managers} did`}.`;
        const range = placeOf(inspection, resource);
        if (!prunable) {
          yield {
            range,
            severity: "info",
            message: `${finding} kro does not prune ${it}, as the graph has no ${kind}.`,
          };
          continue;
        }
        const guarded = labelGuard ? ` The label guard ${code(labelGuard.name)} strips only labels that are new.` : "";
        yield {
          range,
          message: `${finding} kro prunes ${it} ${whenPruned(inspection)}.${guarded}`,
          related: strays.slice(1).map(({ name }) => ({ range, message: `${name} is pruned too.` })),
          offers: labelGuard ? [] : [{ kind: "label-guard" }],
        };
      }
    },
  },
};
