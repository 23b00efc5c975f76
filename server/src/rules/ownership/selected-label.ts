import type { LabelKey } from "../../kro/topology/model";
import { labelGuardOver } from "../../kube/ownership/label-guard-coverage";
import { OWNERSHIP_LABELS } from "../../kube/ownership/labels";
import { code } from "../../text/words";
import type { Report, Rule } from "../rule";
import { removal } from "./shared/keys";

export const selectedLabel: Rule = {
  id: "ownership/selected-label",
  severity: "warning",
  summary: "A selector matches on one of kro's ownership labels.",
  check: {
    *topology(topology, { catalog }) {
      for (const { kind, labels } of topology.resources) {
        const labelGuard = kind && labelGuardOver(catalog.cluster, kind.gvk);
        // Every label guard exempts kro, which is who applies this selector.
        const unguarded = labelGuard?.stripsSelectors
          ? ` The label guard ${code(labelGuard.name)} does not strip a selector that kro itself applies.`
          : "";
        for (const { keys } of labels.filter(({ use }) => use === "selector")) yield* selected(keys, unguarded);
      }
    },
  },
};

function* selected(keys: readonly LabelKey[], remark: string): Generator<Report> {
  // Without another key, removing this one would leave a selector that matches everything or nothing.
  const hasOwnKey = keys.some(({ name }) => !OWNERSHIP_LABELS.has(name));
  for (const key of keys) {
    const consequence = OWNERSHIP_LABELS.get(key.name)?.selector;
    if (!consequence) continue;
    yield {
      ...key.place,
      message: `This selects on ${code(key.name)}. ${consequence}${remark} Select on a label of your own, such as \`app\`.`,
      fixes: hasOwnKey ? removal(key) : key.selectOthers?.(),
    };
  }
}
