import type { Gvk } from "../gvk";

/** What a map of labels is for: the object's own, those of what it creates (Pods, mostly), or choosing objects. */
export type LabelUse = "object" | "template" | "selector" | "annotations";

const PLAIN_SELECTOR_KINDS = new Set(["Service", "ReplicationController"]);

/** The use of the map at `path` in a manifest of this kind, if it is a map of labels. */
export function labelUseAt(gvk: Gvk | undefined, path: readonly (string | number)[]): LabelUse | undefined {
  const last = path[path.length - 1];
  const parent = path.length > 1 ? path[path.length - 2] : undefined;
  if (last === "matchLabels") return "selector";
  if (parent === "metadata" && last === "labels") return path.length === 2 ? "object" : "template";
  if (path.length !== 2) return undefined;
  if (parent === "metadata" && last === "annotations") return "annotations";
  const plainSelector = gvk?.group === "" && PLAIN_SELECTOR_KINDS.has(gvk.kind);
  return plainSelector && parent === "spec" && last === "selector" ? "selector" : undefined;
}

/** Whether `path` is the `key` of a selector's `matchExpressions` entry. */
export const isSelectorKeyAt = (path: readonly (string | number)[]): boolean =>
  path[path.length - 1] === "key" && path.at(-3) === "matchExpressions";

export const PART_OF = "applyset.kubernetes.io/part-of";

interface Consequences {
  readonly object: string;
  readonly template: string;
  readonly selector: string;
}

const OVERWRITTEN = "kro sets it on everything that it applies, so this value is overwritten.";
const NOT_ON_PODS = "kro never puts it on a workload's Pods";

/** The labels by which kro knows its own objects, and what becomes of each in the wrong hands. */
export const OWNERSHIP_LABELS: ReadonlyMap<string, Consequences> = new Map([
  [
    PART_OF,
    {
      object: "kro overwrites it with the instance's ApplySet id, and uses that to decide what to prune.",
      template:
        "What is made from this template claims to belong to an ApplySet: if the value is an instance's id and " +
        "the kind is in its graph, kro prunes it.",
      selector: `${NOT_ON_PODS}, and an object that inherits it can be pruned.`,
    },
  ],
  [
    "applyset.kubernetes.io/id",
    {
      object:
        "It marks the parent of an ApplySet, which is the instance. ApplySet tools will take this object for one.",
      template: "It marks the parent of an ApplySet, so ApplySet tools will take what is made from this for one.",
      selector: "kro puts it on the instance only, so this matches none of the graph's objects.",
    },
  ],
  [
    "kro.run/owned",
    {
      object: OVERWRITTEN,
      template: "What is made from this template will pass for kro's own, though kro neither applies nor repairs it.",
      selector: `${NOT_ON_PODS}, and every object of every instance has it, so it matches nothing or far too much.`,
    },
  ],
  [
    "kro.run/node-id",
    {
      object: OVERWRITTEN,
      template: "What is made from this template will pass for a resource of the graph, which kro did not apply.",
      selector: `${NOT_ON_PODS}, and all instances share its value, so it matches nothing or other instances' objects.`,
    },
  ],
  [
    "kro.run/kro-version",
    {
      object: OVERWRITTEN,
      template: "It names the kro release that applied an object, so a copy goes stale or restarts Pods on an upgrade.",
      selector: "Its value changes when kro is upgraded, and the selector then loses what it matched.",
    },
  ],
]);

/** An operator that copies the labels of its custom resource onto the objects that it creates. */
export interface LabelCopier {
  readonly group: string;
  readonly kind: string;
  readonly creates: readonly string[];
  /** How to make it stop, where it can be made to. */
  readonly remedy?: string | undefined;
}

export const LABEL_COPIERS: readonly LabelCopier[] = [
  { group: "hyperspike.io", kind: "Valkey", creates: ["ConfigMap", "Secret", "Service", "StatefulSet"] },
  {
    group: "clickhouse.altinity.com",
    kind: "ClickHouseInstallation",
    creates: ["ConfigMap", "Service", "StatefulSet", "PersistentVolumeClaim"],
    remedy: "List kro's labels under `label.exclude` in the operator's configuration.",
  },
];
