import * as v from "valibot";
import type { ClusterView, LabelGuard, ServedKind } from "../discovery/served";
import type { Gvk } from "../gvk";
import { groupKindName } from "./applyset";
import { COUNTED_RESOURCES, GUARD_NAME, NAME_LABEL } from "./label-guard";

const words = v.optional(v.array(v.string()), []);
const ResourceRule = v.object({
  apiGroups: words,
  apiVersions: words,
  resources: words,
  operations: words,
  resourceNames: words,
  scope: v.optional(v.string(), "*"),
});
const Selector = v.optional(v.record(v.string(), v.unknown()), {});
const Match = v.object({
  resourceRules: v.optional(v.array(ResourceRule), []),
  excludeResourceRules: v.optional(v.array(ResourceRule), []),
  namespaceSelector: Selector,
  objectSelector: Selector,
});
const Policy = v.object({
  metadata: v.object({ name: v.string(), labels: v.optional(v.record(v.string(), v.string()), {}) }),
  spec: v.object({
    matchConstraints: Match,
    mutations: v.array(v.object({ jsonPatch: v.optional(v.object({ expression: v.string() })) })),
  }),
});
const Binding = v.object({ spec: v.object({ policyName: v.string(), matchResources: v.optional(Match) }) });

/** Ours and TypeKro's, as a name or as the name label, which outlives a renaming. */
const GUARD_NAMES = [GUARD_NAME, "typekro-kro-label-propagation-guard", "kro-label-propagation-guard"];

function labelGuardPolicy(object: unknown): v.InferOutput<typeof Policy> | undefined {
  const parsed = v.safeParse(Policy, object);
  if (!parsed.success) return undefined;
  const { name, labels } = parsed.output.metadata;
  return GUARD_NAMES.some((known) => known === name || known === labels[NAME_LABEL]) ? parsed.output : undefined;
}

export const isLabelGuardPolicy = (object: unknown): boolean => labelGuardPolicy(object) !== undefined;

function matches(rule: v.InferOutput<typeof ResourceRule>, kind: ServedKind): boolean {
  const lists = (values: string[], value: string) => values.some((each) => [value, "*", "*/*"].includes(each));
  return (
    lists(rule.apiGroups, kind.group) &&
    lists(rule.apiVersions, kind.version) &&
    lists(rule.resources, kind.plural) &&
    lists(rule.operations, "CREATE") &&
    lists([rule.scope], kind.namespaced ? "Namespaced" : "Cluster")
  );
}

/** Whether every new object of the kind is matched. With a selector or a list of names, only some are. */
function takesAll(match: v.InferOutput<typeof Match> | undefined, kind: ServedKind): boolean {
  if (!match) return true;
  const { resourceRules, excludeResourceRules, namespaceSelector, objectSelector } = match;
  return (
    Object.keys({ ...namespaceSelector, ...objectSelector }).length === 0 &&
    !excludeResourceRules.some((rule) => matches(rule, kind)) &&
    (resourceRules.length === 0 || resourceRules.some((rule) => rule.resourceNames.length === 0 && matches(rule, kind)))
  );
}

/** The guards among a cluster's policies. One without a binding does nothing. */
export function labelGuardsAmong(
  policies: readonly unknown[],
  bindings: readonly unknown[],
  served: readonly ServedKind[],
): LabelGuard[] {
  const bound = bindings.flatMap((binding) => {
    const parsed = v.safeParse(Binding, binding);
    return parsed.success ? parsed.output.spec : [];
  });
  return policies.flatMap((object) => {
    const policy = labelGuardPolicy(object);
    if (!policy) return [];
    const { metadata, spec } = policy;
    const patches = (path: string) =>
      spec.mutations.some(({ jsonPatch }) => jsonPatch?.expression.includes(`"${path}`));
    const covered = served.filter(
      (kind) =>
        !COUNTED_RESOURCES.includes(kind.plural) &&
        takesAll(spec.matchConstraints, kind) &&
        bound.some(({ policyName, matchResources }) => policyName === metadata.name && takesAll(matchResources, kind)),
    );
    if (covered.length === 0 || !patches("/metadata/labels/")) return [];
    const kinds = [...new Set(covered.map(groupKindName))].sort();
    return { name: metadata.name, kinds, stripsSelectors: patches("/spec/selector/") };
  });
}

/** The guard that covers a kind; of several, one that strips selectors too. */
export function labelGuardOver(cluster: ClusterView | undefined, gvk: Omit<Gvk, "version">): LabelGuard | undefined {
  const covering = cluster?.guards?.filter(({ kinds }) => kinds.includes(groupKindName(gvk))) ?? [];
  return covering.find(({ stripsSelectors }) => stripsSelectors) ?? covering[0];
}
