import { parseAllDocuments } from "yaml";
import { gvkOf } from "../../server/src/kube/gvk";
import { bundledKubernetes } from "../../server/src/kube/schema/bundled";
import { crdDefinitions } from "../../server/src/kube/schema/crd";
import { refusalsOf } from "../../server/src/kube/validation/object";

const POD = `{
  serviceAccountName: web, hostname: web, nodeSelector: { disk: ssd }, securityContext: { runAsUser: 1, seccompProfile: { type: RuntimeDefault } },
  dnsPolicy: None, dnsConfig: { nameservers: [10.0.0.1] }, hostAliases: [{ ip: 10.0.0.2, hostnames: [db] }],
  tolerations: [{ key: spot, operator: Equal, value: "yes", effect: NoExecute, tolerationSeconds: 5 }],
  topologySpreadConstraints: [{ maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule }],
  affinity: {
    nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [{ matchExpressions: [{ key: os, operator: In, values: [linux] }] }] } },
    podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 1, podAffinityTerm: { topologyKey: zone, labelSelector: { matchLabels: { app: web } } } }] } },
  initContainers: [{ name: setup, image: busybox }],
  containers: [{
    name: main, image: nginx, imagePullPolicy: Always,
    ports: [{ name: http, containerPort: 80, hostPort: 80, protocol: TCP }],
    env: [{ name: A, value: a }, { name: B, valueFrom: { secretKeyRef: { name: db, key: password } } }, { name: C, valueFrom: { fieldRef: { fieldPath: metadata.name } } }],
    envFrom: [{ configMapRef: { name: settings } }],
    resources: { requests: { cpu: 100m, memory: 1Gi }, limits: { cpu: 1, memory: 2Gi } },
    volumeMounts: [{ name: settings, mountPath: /etc/web, subPath: web }],
    livenessProbe: { httpGet: { path: /, port: http, httpHeaders: [{ name: Accept, value: text }] }, periodSeconds: 5, successThreshold: 1 },
    readinessProbe: { tcpSocket: { port: 80 } }, lifecycle: { preStop: { exec: { command: [stop] } } } }],
  volumes: [
    { name: settings, configMap: { name: settings, defaultMode: 420, items: [{ key: a, path: a }] } },
    { name: keys, secret: { secretName: keys } }, { name: cache, emptyDir: { sizeLimit: 1Gi } },
    { name: disk, persistentVolumeClaim: { claimName: disk } },
    { name: token, projected: { sources: [{ serviceAccountToken: { path: token, expirationSeconds: 600 } }] } }] }`;
const MAIN = "containers: [{ name: main, image: nginx }]";
const OWN_PODS = `selector: { matchLabels: { app: web } }, template: { metadata: { labels: { app: web } }, spec: { ${MAIN} } }`;
const CLAIM = "{ accessModes: [ReadWriteOnce], storageClassName: fast, resources: { requests: { storage: 1Gi } } }";
const RBAC = "rbac.authorization.k8s.io";
const BINDING = `{ roleRef: { apiGroup: ${RBAC}, kind: ClusterRole, name: view }, subjects: [{ kind: ServiceAccount, name: web, namespace: web }, { kind: User, name: ann, apiGroup: ${RBAC} }] }`;

const read = (text) => parseAllDocuments(text)[0].toJS();
const sample = (apiVersion, kind, rest) => ({ apiVersion, kind, metadata: { name: "sample" }, ...read(rest) });

export const GADGET_CRD = sample(
  "apiextensions.k8s.io/v1",
  "CustomResourceDefinition",
  `{ metadata: { name: gadgets.example.com }, spec: { group: example.com, scope: Namespaced, names: { kind: Gadget, plural: gadgets },
  versions: [{ name: v1, served: true, storage: true, schema: { openAPIV3Schema: { type: object, required: [spec], properties: { spec: {
    type: object, required: [size, tier],
    x-kubernetes-validations: [{ rule: "!has(self.most) || self.size <= self.most", message: size is above most }, { rule: self.size == oldSelf.size }],
    properties: {
      size: { type: integer, minimum: 0, exclusiveMinimum: true, multipleOf: 2 },
      most: { type: integer, maximum: 70000, exclusiveMaximum: true },
      tier: { type: string, enum: [small, large], default: small },
      code: { type: string, minLength: 2, maxLength: 8, pattern: "^[a-z]+$" },
      note: { type: string, nullable: true },
      port: { x-kubernetes-int-or-string: true, anyOf: [{ type: integer }, { type: string }] },
      since: { type: string, format: date-time }, key: { type: string, format: byte }, address: { type: string, format: ipv4 },
      range: { type: string, format: cidr }, wait: { type: string, format: duration }, link: { type: string, format: uri },
      tags: { type: array, minItems: 1, maxItems: 2, x-kubernetes-list-type: set, items: { type: string } },
      parts: { type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name], items: { type: object, required: [name], properties: { name: { type: string } } } },
      notes: { type: object, minProperties: 1, maxProperties: 1, additionalProperties: { type: string } },
      source: { type: object, properties: { git: { type: string }, oci: { type: string } }, oneOf: [{ required: [git] }, { required: [oci] }] },
      level: { type: integer, allOf: [{ minimum: 1 }, { maximum: 9 }], not: { enum: [2] } },
      extra: { type: object, x-kubernetes-preserve-unknown-fields: true } } } } } } }] } }`,
);

/** A valid object of each kind whose checks are known. */
export const SAMPLES = [
  sample(
    "example.com/v1",
    "Gadget",
    `spec: { size: 2, most: 4, tier: large, code: ab, note: a, port: 80, since: "2030-01-31T12:00:00Z", key: YQ==, address: 10.0.0.1, range: 10.0.0.0/8, wait: 5s, link: "https://example.com", tags: [a, b], parts: [{ name: a }], notes: { a: b }, source: { git: a }, level: 3, extra: { a: 1 } }`,
  ),
  sample(
    "v1",
    "ConfigMap",
    `{ metadata: { name: sample, labels: { a: b }, annotations: { a: b }, finalizers: [example.com/keep], ownerReferences: [{ apiVersion: v1, kind: Pod, name: a, uid: a, controller: true }] }, data: { a: b }, binaryData: { b: YQ== } }`,
  ),
  sample("v1", "Secret", "{ type: kubernetes.io/tls, data: { tls.crt: YQ== }, stringData: { tls.key: a } }"),
  sample("v1", "Namespace", "{}"),
  sample("v1", "ServiceAccount", "{}"),
  sample("v1", "Pod", `spec: { ${MAIN} }`),
  sample(
    "v1",
    "Service",
    "spec: { selector: { app: web }, ports: [{ name: http, port: 80, targetPort: http, protocol: TCP }, { name: tls, port: 443, targetPort: 8443 }] }",
  ),
  sample(
    "v1",
    "Service",
    "spec: { type: LoadBalancer, externalTrafficPolicy: Local, loadBalancerSourceRanges: [10.0.0.0/8], ports: [{ port: 80 }] }",
  ),
  sample("v1", "Service", "spec: { type: ExternalName, externalName: example.com }"),
  sample("v1", "Service", "spec: { clusterIP: None }"),
  sample("v1", "PersistentVolumeClaim", `spec: ${CLAIM}`),
  sample(
    "v1",
    "PersistentVolume",
    "spec: { accessModes: [ReadWriteMany], capacity: { storage: 1Gi }, nfs: { server: files, path: /data } }",
  ),
  sample("v1", "ResourceQuota", 'spec: { hard: { pods: "5", requests.cpu: 2 } }'),
  sample(
    "v1",
    "LimitRange",
    "spec: { limits: [{ type: Container, min: { cpu: 1 }, default: { cpu: 2 }, max: { cpu: 3 } }] }",
  ),
  sample(
    "apps/v1",
    "Deployment",
    `spec: { replicas: 1, minReadySeconds: 1, progressDeadlineSeconds: 60, strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 25%, maxUnavailable: 0 } }, selector: { matchLabels: { app: web }, matchExpressions: [{ key: app, operator: In, values: [web] }] }, template: { metadata: { labels: { app: web } }, spec: ${POD} } }`,
  ),
  sample(
    "apps/v1",
    "StatefulSet",
    `spec: { serviceName: web, selector: { matchLabels: { app: web } }, template: { metadata: { labels: { app: web } }, spec: { containers: [{ name: main, image: nginx, ports: [{ containerPort: 80 }], volumeMounts: [{ name: data, mountPath: /data }] }] } }, volumeClaimTemplates: [{ metadata: { name: data }, spec: ${CLAIM} }] }`,
  ),
  sample(
    "apps/v1",
    "DaemonSet",
    `spec: { updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }, ${OWN_PODS} }`,
  ),
  sample("apps/v1", "ReplicaSet", `spec: { ${OWN_PODS} }`),
  sample(
    "batch/v1",
    "Job",
    `spec: { completionMode: Indexed, completions: 2, parallelism: 2, backoffLimitPerIndex: 1, template: { spec: { restartPolicy: Never, ${MAIN} } } }`,
  ),
  sample(
    "batch/v1",
    "CronJob",
    `spec: { schedule: "*/5 1-3 * jan mon", timeZone: Etc/UTC, jobTemplate: { spec: { template: { spec: { restartPolicy: OnFailure, ${MAIN} } } } } }`,
  ),
  sample(
    "autoscaling/v1",
    "HorizontalPodAutoscaler",
    "spec: { scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }, maxReplicas: 3, targetCPUUtilizationPercentage: 50 }",
  ),
  sample(
    "autoscaling/v2",
    "HorizontalPodAutoscaler",
    "spec: { scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web }, minReplicas: 2, maxReplicas: 3, metrics: [{ type: Resource, resource: { name: cpu, target: { type: Utilization, averageUtilization: 50 } } }, { type: External, external: { metric: { name: queue }, target: { type: Value, value: 5 } } }], behavior: { scaleUp: { policies: [{ type: Pods, value: 1, periodSeconds: 60 }] } } }",
  ),
  sample("policy/v1", "PodDisruptionBudget", "spec: { minAvailable: 50%, selector: { matchLabels: { app: web } } }"),
  sample(
    "networking.k8s.io/v1",
    "Ingress",
    "spec: { ingressClassName: nginx, tls: [{ hosts: [example.com], secretName: tls }], rules: [{ host: example.com, http: { paths: [{ path: /, pathType: Prefix, backend: { service: { name: web, port: { number: 80 } } } }] } }] }",
  ),
  sample(
    "networking.k8s.io/v1",
    "NetworkPolicy",
    "spec: { podSelector: {}, policyTypes: [Ingress], ingress: [{ from: [{ ipBlock: { cidr: 10.0.0.0/8 } }, { podSelector: { matchLabels: { app: web } } }], ports: [{ port: 80, endPort: 90 }] }] }",
  ),
  sample(`${RBAC}/v1`, "Role", 'rules: [{ apiGroups: [""], resources: [pods], verbs: [get] }]'),
  sample(`${RBAC}/v1`, "ClusterRole", "rules: [{ nonResourceURLs: [/healthz], verbs: [get] }]"),
  sample(`${RBAC}/v1`, "RoleBinding", BINDING),
  sample(`${RBAC}/v1`, "ClusterRoleBinding", BINDING),
];

const TEXTS = ["", "Bad_Name", "a b", "a.b", "9lives", "other", "../a", "/a", "5", "150%", "x".repeat(64)];

/** Every copy of `value` with one edit, and the edit in words. */
export function mutationsOf(value, path = ""): { edit: string; value: unknown }[] {
  const become = (...others) => others.map((other) => ({ edit: `${path} = ${JSON.stringify(other)}`, value: other }));
  if (typeof value === "string") return become(null, ...TEXTS);
  if (typeof value === "number") return become(null, -1, 0, 2, 70_000);
  if (typeof value === "boolean") return become(null, !value);
  const isList = Array.isArray(value);
  const whole = !path ? [] : isList ? become(null, [...value, value[0]]) : become(null, {}, { ...value, "a b": "a" });
  const inner = Object.entries(value).flatMap(([key, member]) => {
    if (!path && (key === "apiVersion" || key === "kind")) return [];
    const edits = [{ edit: `${path}.${key} removed`, value: undefined }, ...mutationsOf(member, `${path}.${key}`)];
    return edits.map(({ edit, value: other }) => {
      const entries = Object.entries({ ...value, [key]: other }).filter(([, each]) => each !== undefined);
      return { edit, value: isList ? entries.map(([, each]) => each) : Object.fromEntries(entries) };
    });
  });
  return [...whole, ...inner];
}

/** Copies of a built-in object in which a text field of one of its maps is empty, whether or not the object sets it. */
export function withEmptyFields(object) {
  const emptied = (value, schema, path) => {
    if (!schema || typeof value !== "object") return [];
    const members = Array.isArray(value)
      ? value.map((_, at) => [at, schema.items])
      : Object.entries(schema.properties ?? {});
    return members.flatMap(([key, member]) => {
      if (!path && /^(apiVersion|kind|status)$/.test(key)) return [];
      const isUnsetText = !(key in value) && (member.type ?? "string") === "string";
      const edits = isUnsetText
        ? [{ edit: `${path}.${key} = ""`, value: "" }]
        : emptied(value[key], member, `${path}.${key}`);
      return edits.map((each) => ({ ...each, value: Object.assign(structuredClone(value), { [key]: each.value }) }));
    });
  };
  return emptied(object, bundledKubernetes().schema(gvkOf(object.apiVersion, object.kind)), "");
}

const [gadget] = crdDefinitions(GADGET_CRD, "gadget.yaml");

export function refusalsFor(object) {
  const gvk = gvkOf(object.apiVersion, object.kind);
  return refusalsOf(object, gvk, object.kind === "Gadget" ? gadget.schema : bundledKubernetes().schema(gvk));
}
