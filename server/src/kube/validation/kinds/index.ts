import type { Place } from "../place";
import { configMap, secret } from "./configuration";
import { ingressSpec, networkPolicySpec, serviceSpec } from "./network";
import { podSpec } from "./pod";
import { binding, role } from "./rbac";
import { autoscalerSpec, disruptionBudgetSpec, limitRangeSpec, quotaSpec } from "./scaling";
import { claimSpec, persistentVolumeSpec } from "./storage";
import { cronJobSpec, daemonSetSpec, deploymentSpec, job, replicaSetSpec, statefulSetSpec } from "./workloads";

type Check = (place: Place) => void;

const optionalSpec =
  (check: Check): Check =>
  (object) =>
    check(object.at("spec"));

const spec =
  (check: Check): Check =>
  (object) => {
    object.require("spec");
    check(object.at("spec"));
  };

/** What Kubernetes 1.34 checks in `pkg/apis/GROUP/validation`, by `apiVersion` and kind. */
export const KIND_CHECKS: ReadonlyMap<string, Check> = new Map<string, Check>([
  ["v1 ConfigMap", configMap],
  ["v1 LimitRange", optionalSpec(limitRangeSpec)],
  ["v1 PersistentVolume", spec(persistentVolumeSpec)],
  ["v1 PersistentVolumeClaim", spec(claimSpec)],
  ["v1 Pod", spec(podSpec)],
  ["v1 ResourceQuota", optionalSpec(quotaSpec)],
  ["v1 Secret", secret],
  ["v1 Service", spec(serviceSpec)],
  ["apps/v1 DaemonSet", spec(daemonSetSpec)],
  ["apps/v1 Deployment", spec(deploymentSpec)],
  ["apps/v1 ReplicaSet", spec(replicaSetSpec)],
  ["apps/v1 StatefulSet", spec(statefulSetSpec)],
  ["autoscaling/v1 HorizontalPodAutoscaler", spec(autoscalerSpec)],
  ["autoscaling/v2 HorizontalPodAutoscaler", spec(autoscalerSpec)],
  ["batch/v1 CronJob", spec(cronJobSpec)],
  ["batch/v1 Job", job],
  ["networking.k8s.io/v1 Ingress", spec(ingressSpec)],
  ["networking.k8s.io/v1 NetworkPolicy", optionalSpec(networkPolicySpec)],
  ["policy/v1 PodDisruptionBudget", optionalSpec(disruptionBudgetSpec)],
  ["rbac.authorization.k8s.io/v1 ClusterRole", (object) => role(object, { namespaced: false })],
  ["rbac.authorization.k8s.io/v1 ClusterRoleBinding", (object) => binding(object, { namespaced: false })],
  ["rbac.authorization.k8s.io/v1 Role", (object) => role(object, { namespaced: true })],
  ["rbac.authorization.k8s.io/v1 RoleBinding", (object) => binding(object, { namespaced: true })],
]);
