import type { Gvk } from "../gvk";

export interface Spellings {
  readonly members: readonly string[];
  /** Other values may occur too, though not these in another letter case. */
  readonly open?: boolean;
}

const only = (...members: string[]): Spellings => ({ members });
const among = (...members: string[]): Spellings => ({ members, open: true });

export const CONDITION_TYPE = "status.conditions.[].type";

/** What Kubernetes' controllers write, which its schemas do not all say. By group, kind and path. */
const WRITTEN: Readonly<Record<string, Spellings>> = {
  "/Pod status.phase": only("Pending", "Running", "Succeeded", "Failed", "Unknown"),
  "/Namespace status.phase": only("Active", "Terminating"),
  "/PersistentVolumeClaim status.phase": only("Pending", "Bound", "Lost"),
  "/PersistentVolume status.phase": only("Pending", "Available", "Bound", "Released", "Failed"),
  "/Service spec.type": only("ClusterIP", "NodePort", "LoadBalancer", "ExternalName"),
  [`/Pod ${CONDITION_TYPE}`]: among("Ready", "ContainersReady", "Initialized", "PodScheduled"),
  [`/Node ${CONDITION_TYPE}`]: among("Ready"),
  [`apps/Deployment ${CONDITION_TYPE}`]: only("Available", "Progressing", "ReplicaFailure"),
  [`apps/ReplicaSet ${CONDITION_TYPE}`]: only("ReplicaFailure"),
  [`apps/StatefulSet ${CONDITION_TYPE}`]: only(),
  [`apps/DaemonSet ${CONDITION_TYPE}`]: only(),
  [`batch/Job ${CONDITION_TYPE}`]: only("Complete", "Failed", "Suspended", "FailureTarget", "SuccessCriteriaMet"),
  [`autoscaling/HorizontalPodAutoscaler ${CONDITION_TYPE}`]: among("AbleToScale", "ScalingActive", "ScalingLimited"),
  [`apiextensions.k8s.io/CustomResourceDefinition ${CONDITION_TYPE}`]: among("Established", "NamesAccepted"),
};

export const CONDITION_STATUS = only("True", "False", "Unknown");

/** `path` is joined with dots, and has `[]` for an item of a list. */
export function spellingsAt({ group, kind }: Gvk, path: string): Spellings | undefined {
  if (!/^status\.(.+\.)?conditions\.\[\]\.status$/.test(path)) return WRITTEN[`${group}/${kind} ${path}`];
  // A custom resource only follows a convention.
  return { ...CONDITION_STATUS, open: group.includes(".") };
}

const COUNT = /([rR]eplicas|NumberScheduled|Healthy|\.number[A-Z]\w+|\.(active|succeeded|failed|ready|restartCount))$/;

/** Whether an integer at this path counts something, and so is never negative. */
export const isCount = (path: string): boolean => /^(status\.|spec\.replicas$)/.test(path) && COUNT.test(path);
