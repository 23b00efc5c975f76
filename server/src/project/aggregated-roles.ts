import * as v from "valibot";
import { AGGREGATION_LABEL, type PolicyRule } from "../kro/model/permissions";
import { templateAction } from "../yaml/tokens";
import { readValues } from "../yaml/values";

const Names = v.nullish(v.array(v.string()), []);
const Rules = v.nullish(v.array(v.object({ apiGroups: Names, resources: Names, verbs: Names })), []);
const List = v.object({ items: v.array(v.unknown()) });
const Role = v.object({
  kind: v.literal("ClusterRole"),
  metadata: v.object({ labels: v.object({ [AGGREGATION_LABEL]: v.literal("true") }) }),
  aggregationRule: v.optional(v.unknown()),
  rules: v.optional(v.unknown()),
});
const Kustomization = v.union([v.object({ commonLabels: v.object({}) }), v.object({ labels: v.array(v.unknown()) })]);

/** Stands for a role whose rules cannot be known, so that nothing is reported as left out. */
const UNKNOWN_ROLE: readonly PolicyRule[] = [{ apiGroups: ["*"], resources: ["*"], verbs: ["*"] }];

/** The rules of each ClusterRole that kro aggregates, in a text that names the label. */
export function aggregatedRolesIn(text: string): (readonly PolicyRule[])[] {
  const documents = templateAction(text) ? undefined : readValues(text).documents;
  if (!documents) return [UNKNOWN_ROLE];
  return documents
    .flatMap((document) => (v.is(List, document) ? document.items : [document]))
    .flatMap((object) => {
      if (v.is(Kustomization, object)) return [UNKNOWN_ROLE];
      if (!v.is(Role, object)) return [];
      const rules = v.safeParse(Rules, object.rules);
      return [rules.success && !object.aggregationRule ? rules.output : UNKNOWN_ROLE];
    });
}
