import type { Additions, Value } from "../values/types";
import { CONFIGURED_FACTORIES, MANIFEST_FACTORIES } from "./factory-kinds";

export interface Factory {
  /** As in `apps/v1 Deployment`. Without it, the argument says. */
  readonly kind?: string;
  /** Where each key, or dotted path, of its argument goes in the manifest. Without it, the argument is the manifest. */
  readonly fields?: Readonly<Record<string, string>>;
  /** The keys for its arguments, when those are given one by one. */
  readonly positional?: readonly string[];
  /** The key whose map it takes apart. */
  readonly enumerates?: string;
  /** It labels the object with `app: <name>`. */
  readonly labelled?: boolean;
  readonly external?: boolean;
  /** All that it writes by itself, where the argument leaves that unset. Without it, a factory with `fields` may write anything. */
  readonly adds?: Additions;
}

/** In `adds`, it stands for the object's name. */
export const OWN_NAME = "$name";

/** In `adds`, it stands for a value that the factory derives from other arguments. */
export const DERIVED = "$derived";

const under = (parent: string, keys: string) =>
  Object.fromEntries(keys.split(" ").map((key) => [key, `${parent}.${key}`]));

const NAMED = under("metadata", "name namespace");
const POD = "spec.template.spec";
const container = (pod: string, keys: string) => under(`${pod}.containers.0`, keys);

const simple = (kind: string, fields: Factory["fields"], more: Factory = {}): Factory => ({
  kind,
  fields: { ...NAMED, ...fields },
  labelled: true,
  adds: {},
  ...more,
});

const pods = (template: string, more?: Additions): Additions => ({
  [`${template}.metadata.labels.app`]: OWN_NAME,
  [`${template}.spec.containers.0.name`]: OWN_NAME,
  ...more,
});

const workload = (kind: string, fields: Factory["fields"]): Factory =>
  simple(
    kind,
    { ...container(POD, "image env ports"), ...fields },
    {
      enumerates: "env",
      adds: pods("spec.template", {
        "spec.selector.matchLabels.app": OWN_NAME,
        ...(fields?.replicas && { "spec.replicas": 1 }),
      }),
    },
  );

const MOUNTS = { ...container(POD, "resources volumeMounts"), ...under(POD, "volumes") };
const HELM_RELEASE = "helm.toolkit.fluxcd.io/v2 HelmRelease";

const HELM_CHART: Factory = {
  kind: HELM_RELEASE,
  fields: { ...NAMED, values: "spec.values" },
  positional: ["name", "repository", "chart", "values"],
};

const HELM_STEPS = ["install", "upgrade"];
const CHART = "spec.chart.spec";
export const SOURCE_NAME = `${CHART}.sourceRef.name`;

const FLUX_RELEASE: Factory = {
  kind: HELM_RELEASE,
  fields: {
    ...NAMED,
    ...under(
      "spec",
      "values valuesFrom interval driftDetection postRenderers install.createNamespace upgrade.remediation.strategy",
    ),
    ...Object.assign(
      {},
      ...HELM_STEPS.map((step) =>
        under(
          "spec",
          `${step}.timeout ${step}.remediation.retries ${step}.remediation.remediateLastFailure ${step}.remediation.ignoreTestFailures`,
        ),
      ),
    ),
    ...under(CHART, "sourceRef.name sourceRef.namespace"),
    "chart.name": `${CHART}.chart`,
    "chart.version": `${CHART}.version`,
  },
  adds: {
    "spec.interval": "5m",
    "spec.install.timeout": "10m",
    "spec.install.remediation.retries": 3,
    "spec.upgrade.timeout": "10m",
    "spec.upgrade.remediation.retries": 3,
    [`${CHART}.sourceRef.kind`]: "HelmRepository",
    [SOURCE_NAME]: DERIVED,
    [`${CHART}.sourceRef.namespace`]: "flux-system",
  },
};

export const OBSERVED: Factory = {
  external: true,
  fields: { ...NAMED, apiVersion: "apiVersion", kind: "kind", metadata: "metadata" },
  positional: ["apiVersion", "kind", "name", "namespace"],
};

const PARTICULAR: Readonly<Record<string, Factory>> = {
  "simple.Deployment": workload("apps/v1 Deployment", {
    ...under("spec", "replicas"),
    ...container(POD, "command args envFrom"),
    ...MOUNTS,
  }),
  "simple.StatefulSet": workload("apps/v1 StatefulSet", under("spec", "replicas serviceName volumeClaimTemplates")),
  "simple.DaemonSet": workload("apps/v1 DaemonSet", MOUNTS),
  "simple.Job": simple(
    "batch/v1 Job",
    {
      ...under("spec", "completions backoffLimit"),
      ...under(POD, "restartPolicy"),
      ...container(POD, "image command"),
    },
    { adds: pods("spec.template", { [`${POD}.restartPolicy`]: "OnFailure" }) },
  ),
  "simple.CronJob": simple(
    "batch/v1 CronJob",
    {
      ...under("spec", "schedule"),
      ...container(`spec.jobTemplate.${POD}`, "image command"),
    },
    { adds: pods("spec.jobTemplate.spec.template", { [`spec.jobTemplate.${POD}.restartPolicy`]: "OnFailure" }) },
  ),
  "simple.Service": simple("v1 Service", under("spec", "selector ports type"), {
    labelled: false,
    adds: { "spec.ipFamilies": ["IPv4"], "spec.ipFamilyPolicy": "SingleStack" },
  }),
  "simple.Ingress": simple("networking.k8s.io/v1 Ingress", {
    ...under("metadata", "annotations"),
    ...under("spec", "ingressClassName rules tls"),
  }),
  "simple.NetworkPolicy": simple(
    "networking.k8s.io/v1 NetworkPolicy",
    under("spec", "podSelector policyTypes ingress egress"),
  ),
  "simple.ConfigMap": simple("v1 ConfigMap", { data: "data" }),
  "simple.Secret": simple("v1 Secret", { data: "data", stringData: "encodedData" }, { enumerates: "stringData" }),
  "simple.Pvc": simple(
    "v1 PersistentVolumeClaim",
    {
      ...under("spec", "accessModes"),
      size: "spec.resources.requests.storage",
      storageClass: "spec.storageClassName",
    },
    { adds: { "spec.accessModes": ["ReadWriteOnce"] } },
  ),
  "simple.PersistentVolume": simple(
    "v1 PersistentVolume",
    {
      ...under("spec", "accessModes nfs persistentVolumeReclaimPolicy"),
      size: "spec.capacity.storage",
      storageClass: "spec.storageClassName",
      hostPath: "spec.hostPath.path",
    },
    { labelled: false, adds: undefined },
  ),
  "simple.Hpa": simple(
    "autoscaling/v2 HorizontalPodAutoscaler",
    {
      ...under("spec", "minReplicas maxReplicas"),
      target: "spec.scaleTargetRef",
      cpuUtilization: "spec.metrics.0.resource.target.averageUtilization",
    },
    {
      adds: {
        "spec.scaleTargetRef.apiVersion": "apps/v1",
        "spec.metrics.0.type": "Resource",
        "spec.metrics.0.resource.name": "cpu",
        "spec.metrics.0.resource.target.type": "Utilization",
      },
    },
  ),
  "simple.HelmChart": HELM_CHART,
  simpleHelmChart: HELM_CHART,
  helmRelease: FLUX_RELEASE,
  helmRepository: {
    kind: "source.toolkit.fluxcd.io/v1 HelmRepository",
    fields: { ...NAMED, ...under("spec", "url interval type") },
    adds: { "metadata.namespace": "flux-system", "spec.interval": "5m", status: DERIVED },
  },
  createResource: {},
  kroCustomResource: {},
  externalRef: OBSERVED,
  observedResource: OBSERVED,
};

const configured = (kind: string): Factory => ({
  kind,
  fields: { ...NAMED, ...(kind === HELM_RELEASE ? under("spec", "values interval") : { spec: "spec" }) },
});

const byName = (kinds: typeof MANIFEST_FACTORIES, factory: (kind: string) => Factory) =>
  Object.entries(kinds).flatMap(([kind, names]) => names.map((name) => [name, factory(kind)] as const));

const FACTORIES = new Map([
  ...byName(MANIFEST_FACTORIES, (kind) => ({ kind })),
  ...byName(CONFIGURED_FACTORIES, configured),
  ...Object.entries(PARTICULAR),
]);

/** `typekro` exports each of these as a namespace of factories. */
const PRODUCTS = /^(apisix|certManager|clickstack|envoyAIGateway|externalDns|harbor|hatchet|nats|ory|pebble|rook)\./;

export function factoryOf(callee: Value | undefined): Factory | undefined {
  if (callee?.kind !== "api" || callee.owner !== "typekro") return undefined;
  return (
    FACTORIES.get(callee.name) ??
    FACTORIES.get(`simple.${callee.name}`) ??
    FACTORIES.get(callee.name.replace(PRODUCTS, ""))
  );
}

/** Whether the factory takes the object at this path of its argument apart. */
export const takesApart = ({ fields = {} }: Factory, path: string): boolean =>
  Object.keys(fields).some((key) => key.startsWith(`${path}.`));

export function manifestPath({ fields }: Factory, key: string): string | undefined {
  if (!fields) return key;
  return Object.hasOwn(fields, key) ? fields[key] : undefined;
}
