import { OWNERSHIP_LABELS } from "../../kube/ownership/labels";
import { code, series } from "../../text/words";
import { pathText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { placeOf } from "./shared/inspection";

const VERSION_LABEL = "kro.run/kro-version";

export const selectedLabel: Rule = {
  id: "live/selected-label",
  severity: "warning",
  summary: "A live object's selector holds one of kro's ownership labels.",
  check: {
    *live(inspection) {
      for (const { resource, name, path, labels, labelGuard } of inspection.selectors) {
        const harm = labels.includes(VERSION_LABEL)
          ? `When kro is upgraded, ${code(VERSION_LABEL)} changes and the selector loses what it matched.`
          : `As for ${code(labels[0] ?? "")}: ${OWNERSHIP_LABELS.get(labels[0] ?? "")?.selector}`;
        const guarded = labelGuard
          ? ` The label guard ${code(labelGuard.name)} strips them when the object is made again.`
          : "";
        yield {
          range: placeOf(inspection, resource),
          severity: labelGuard ? "info" : "warning",
          message: `${code(pathText(path))} of ${name} selects on ${series(labels.map(code))}. ${harm}${guarded}`,
        };
      }
    },
  },
};
