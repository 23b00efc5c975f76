import { isDeepStrictEqual } from "node:util";
import { attempt } from "../../cel/evaluation/failure";
import { readQuantity } from "../../cel/evaluation/quantity";
import type { Schema } from "../schema/schema";
import { fieldOf, isFields } from "./managed-fields";

// What the API server does to a value between being sent and being read back.

/** Go leaves these out when it writes a built-in object. */
export const isZero = (value: unknown): boolean =>
  !value || (Array.isArray(value) ? value.length === 0 : isFields(value) && Object.values(value).every(isZero));

function isQuantity({ oneOf = [], pattern = "" }: Schema): boolean {
  const builtIn = ["string", "number"].every((type) => oneOf.some((choice) => choice.type === type));
  return builtIn || pattern.includes("[KMGTPE]i");
}

export function amountOf(value: unknown): bigint | undefined {
  const outcome = attempt(() => readQuantity(String(value))?.identity);
  return outcome.ok ? outcome.value : undefined;
}

export function sameScalar(sent: unknown, read: unknown, schema: Schema): boolean {
  if (sent === read) return true;
  const amount = isQuantity(schema) ? amountOf(sent) : undefined;
  return amount !== undefined && amount === amountOf(read);
}

/** The defaults of built-in kinds that their schemas give only in prose, by field name. */
const PROSE_DEFAULTS = new Map<string, readonly unknown[]>(
  Object.entries({
    apiGroup: ["rbac.authorization.k8s.io"],
    backoffLimit: [6],
    completionMode: ["NonIndexed"],
    completions: [1],
    concurrencyPolicy: ["Allow"],
    defaultMode: [0o644],
    dnsPolicy: ["ClusterFirst"],
    enableServiceLinks: [true],
    externalTrafficPolicy: ["Cluster"],
    allocateLoadBalancerNodePorts: [true],
    failedJobsHistoryLimit: [1],
    failureThreshold: [3],
    internalTrafficPolicy: ["Cluster"],
    manualSelector: [false],
    maxSurge: ["25%", 0],
    maxUnavailable: ["25%", 1],
    parallelism: [1],
    partition: [0],
    periodSeconds: [10],
    persistentVolumeReclaimPolicy: ["Retain"],
    podManagementPolicy: ["OrderedReady"],
    podReplacementPolicy: ["TerminatingOrFailed"],
    preemptionPolicy: ["PreemptLowerPriority"],
    progressDeadlineSeconds: [600],
    reclaimPolicy: ["Delete"],
    replicas: [1],
    restartPolicy: ["Always"],
    revisionHistoryLimit: [10],
    schedulerName: ["default-scheduler"],
    scheme: ["HTTP"],
    sessionAffinity: ["None"],
    successfulJobsHistoryLimit: [3],
    successThreshold: [1],
    suspend: [false],
    terminationGracePeriodSeconds: [30],
    terminationMessagePath: ["/dev/termination-log"],
    terminationMessagePolicy: ["File"],
    timeoutSeconds: [1],
    type: ["ClusterIP", "Opaque", "RollingUpdate"],
    volumeBindingMode: ["Immediate"],
    volumeMode: ["Filesystem"],
    whenDeleted: ["Retain"],
    whenScaled: ["Retain"],
  }),
);

function defaultsOf(name: string, owner: unknown): readonly unknown[] {
  if (name === "targetPort") return [fieldOf(owner, "port")];
  if (name === "serviceAccount") return [fieldOf(owner, "serviceAccountName")];
  if (name === "policyTypes") return [fieldOf(owner, "egress") ? ["Ingress", "Egress"] : ["Ingress"]];
  if (name !== "imagePullPolicy") return PROSE_DEFAULTS.get(name) ?? [];
  const image = String(fieldOf(owner, "image"));
  return [/:latest(@|$)/.test(image) || !/[:@][^/]*$/.test(image) ? "Always" : "IfNotPresent"];
}

/** Whether the field `name` of `owner` holds what the server would put there if it were left out. */
export function holdsDefault(owner: unknown, name: string, schema: Schema, builtIn: boolean): boolean {
  const value = fieldOf(owner, name);
  return [schema.default, ...(builtIn ? defaultsOf(name, owner) : [])].some((each) => isDeepStrictEqual(each, value));
}

/** The server chooses these when they are sent empty. */
export const isAllocated = (name: string): boolean => ["clusterIP", "nodePort", "healthCheckNodePort"].includes(name);
