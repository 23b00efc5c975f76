import { parse } from "yaml";
import { gvkOf } from "../../server/src/kube/gvk";
import { bundledKubernetes } from "../../server/src/kube/schema/bundled";
import { crdDefinitions } from "../../server/src/kube/schema/crd";
import { refusedUpdates } from "../../server/src/kube/validation/immutable";

export const LOCK_CRD =
  parse(`{ apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: { name: locks.example.com },
  spec: { group: example.com, scope: Namespaced, names: { kind: Lock, plural: locks }, versions: [{ name: v1, served: true, storage: true,
  schema: { openAPIV3Schema: { type: object, properties: { spec: { type: object, x-kubernetes-validations: [{ rule: self.size == oldSelf.size }], properties: {
    size: { type: integer, default: 1 }, note: { type: string }, zone: { type: string, x-kubernetes-validations: [{ rule: self == oldSelf }] } } } } } } }] } }`);

const pod = (more = "") =>
  `{ metadata: { labels: { a: b, c: d } }, spec: { ${more} containers: [{ name: main, image: "nginx:1" }] } }`;
const WORKLOAD = `spec: { selector: { matchLabels: { a: b } }, template: ${pod()} }`;
const SELECTOR = "spec.selector.matchLabels.c=d";
const CLAIM = "{ accessModes: [ReadWriteOnce], storageClassName: a, resources: { requests: { storage: 2Gi } } }";
const JOB = `template: ${pod("restartPolicy: Never,")}`;
const ROLE_REF = [
  "roleRef: { kind: ClusterRole, name: a }",
  "roleRef.name=b",
  "roleRef.apiGroup=rbac.authorization.k8s.io",
];

/** An object, the edits of it that are refused, and those that are taken. */
const EDITS = [
  ["apps/v1 Deployment", WORKLOAD, SELECTOR, "spec.replicas=2"],
  ["apps/v1 DaemonSet", WORKLOAD, SELECTOR, "spec.minReadySeconds=2"],
  ["apps/v1 ReplicaSet", WORKLOAD, SELECTOR, "spec.replicas=2"],
  [
    "apps/v1 StatefulSet",
    WORKLOAD,
    `${SELECTOR} spec.serviceName=a spec.podManagementPolicy=Parallel`,
    "spec.podManagementPolicy=OrderedReady spec.replicas=2",
  ],
  [
    "apps/v1 StatefulSet",
    WORKLOAD.replace("{", `{ volumeClaimTemplates: [{ metadata: { name: a }, spec: ${CLAIM} }],`),
    "spec.volumeClaimTemplates.0.spec.resources.requests.storage=3Gi",
    "spec.volumeClaimTemplates.0.spec.resources.requests.storage=2048Mi spec.volumeClaimTemplates.0.spec.volumeMode=Filesystem",
  ],
  [
    "batch/v1 Job",
    `spec: { ${JOB} }`,
    "spec.template.spec.containers.0.image=b spec.completions=2 spec.template.spec.nodeSelector.a=b spec.managedBy=a.io/b",
    "spec.completions=1 spec.backoffLimit=1 spec.template.spec.containers.0.imagePullPolicy=IfNotPresent",
  ],
  [
    "batch/v1 Job",
    `spec: { suspend: true, ${JOB} }`,
    "spec.template.spec.hostname=a",
    "spec.template.spec.nodeSelector.a=b spec.template.metadata.labels.e=f",
  ],
  [
    "v1 Pod",
    `spec: { containers: [{ name: main, image: "nginx:1" }] }`,
    "spec.hostname=a",
    "spec.containers.0.image=nginx:2 spec.dnsPolicy=ClusterFirst",
  ],
  ["v1 ConfigMap", "data: { a: b }", "", "data.a=c immutable=true"],
  ["v1 ConfigMap", "{ immutable: true, data: { a: b } }", "data.a=c data.b=c immutable=false", "metadata.labels.a=b"],
  ["v1 Secret", "{ immutable: true, data: { a: Yg== } }", "type=a stringData.a=c", "type=Opaque stringData.a=b"],
  ["v1 Service", "spec: { ports: [{ port: 80 }] }", "spec.clusterIP=None", "spec.type=NodePort"],
  [
    "v1 PersistentVolumeClaim",
    `spec: ${CLAIM}`,
    "spec.storageClassName=b spec.accessModes.0=ReadWriteMany spec.volumeMode=Block spec.resources.requests.storage=1Gi",
    "spec.volumeName=a spec.volumeMode=Filesystem",
  ],
  [
    "v1 PersistentVolume",
    "spec: { accessModes: [ReadWriteOnce], capacity: { storage: 1Gi }, nfs: { server: a, path: /a } }",
    "spec.nfs.path=/b spec.volumeMode=Block",
    "spec.capacity.storage=2Gi",
  ],
  [
    "v1 ResourceQuota",
    "spec: { hard: { pods: 9 }, scopes: [Terminating] }",
    "spec.scopes.0=BestEffort",
    "spec.hard.pods=8",
  ],
  ["rbac.authorization.k8s.io/v1 RoleBinding", ...ROLE_REF],
  ["rbac.authorization.k8s.io/v1 ClusterRoleBinding", ...ROLE_REF],
  [
    "storage.k8s.io/v1 StorageClass",
    "provisioner: a",
    "provisioner=b parameters.a=b reclaimPolicy=Retain volumeBindingMode=WaitForFirstConsumer",
    "reclaimPolicy=Delete volumeBindingMode=Immediate allowVolumeExpansion=true",
  ],
  [
    "scheduling.k8s.io/v1 PriorityClass",
    "value: 1",
    "value=2 preemptionPolicy=Never",
    "preemptionPolicy=PreemptLowerPriority",
  ],
  ["networking.k8s.io/v1 IngressClass", "spec: { controller: a.io/a }", "spec.controller=a.io/b", ""],
  ["node.k8s.io/v1 RuntimeClass", "handler: a", "handler=b", ""],
  ["discovery.k8s.io/v1 EndpointSlice", "{ addressType: IPv4, endpoints: [] }", "addressType=IPv6", ""],
  ["example.com/v1 Lock", "spec: { zone: a }", "spec.zone=b spec.size=2", "spec.size=1 spec.note=a"],
  ["example.com/v1 Lock", "spec: {}", "", "spec.zone=a"],
];

export function edited(object, edit, value = parse(edit.split("=")[1])) {
  const copy = structuredClone(object);
  const path = edit.split("=")[0].split(".");
  const last = path.pop();
  let holder = copy;
  for (const step of path) {
    holder[step] ??= {};
    holder = holder[step];
  }
  holder[last] = value;
  return copy;
}

export const UPDATES = EDITS.flatMap(([type, body, refused, taken], index) => {
  const [apiVersion, kind] = type.split(" ");
  const before = { apiVersion, kind, metadata: { name: `update-${index}` }, ...parse(body) };
  const updates = (edits, isRefused) =>
    (edits.match(/\S+/g) ?? []).map((edit) => ({
      name: `${kind} ${edit}`,
      before,
      after: edited(before, edit),
      isRefused,
    }));
  return [...updates(refused, true), ...updates(taken, false)];
});

export function refusalsBetween(before, after) {
  const gvk = gvkOf(before.apiVersion, before.kind);
  const schema =
    gvk.kind === "Lock" ? crdDefinitions(LOCK_CRD, "lock.yaml")[0].schema : bundledKubernetes().schema(gvk);
  return refusedUpdates(before, after, gvk, schema);
}
