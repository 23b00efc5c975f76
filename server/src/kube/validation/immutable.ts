import { memo } from "../../text/memo";
import type { Path } from "../../yaml/tree";
import type { Gvk } from "../gvk";
import { amountOf, holdsDefault, isZero, sameScalar } from "../ownership/server-values";
import { withDefaults } from "../schema/defaults";
import { type Schema, schemaAt } from "../schema/schema";
import { isBuiltIn } from "./object";
import type { Refusal } from "./refusal";
import { isMap, isUnknown, own, PartialText, surelyDiffer, UNKNOWN_VALUE } from "./unknown";

/** A field that no update may change, with all below it. In a path, `*` is any key or item. */
export interface ImmutableField {
  readonly path: Path;
  /** What may change below it all the same. */
  readonly except?: readonly Path[];
  /** It may be left out of the old object, or of either, as when the cluster fills it in. */
  readonly absentIn?: "before" | "either";
}

const pathsIn = (text: string, under = ""): Path[] => text.split(" ").map((each) => `${under}${each}`.split("."));
const fields = (text: string, under = "", more: Omit<ImmutableField, "path"> = {}): ImmutableField[] =>
  pathsIn(text, under).map((path) => ({ path, ...more }));

const SELECTOR = fields("spec.selector");
const ROLE_REF = fields("roleRef");
const SCHEDULING = "nodeSelector affinity.nodeAffinity tolerations schedulingGates";
const JOB_TEMPLATE = ["spec", "template"];

/** What Kubernetes 1.34 holds fixed in `pkg/apis/GROUP/validation`, by group and kind. */
const BUILT_IN = new Map<string, readonly ImmutableField[]>(
  Object.entries({
    "/PersistentVolume": [
      ...fields("csi nfs hostPath local iscsi fc volumeMode", "spec.", {
        except: pathsIn("spec.csi.controllerExpandSecretRef"),
      }),
      ...fields("spec.nodeAffinity", "", { absentIn: "before" }),
    ],
    "/PersistentVolumeClaim": [
      ...fields("accessModes selector volumeMode dataSource dataSourceRef resources.limits", "spec."),
      ...fields("storageClassName", "spec.", { absentIn: "before" }),
      ...fields("volumeName", "spec.", { absentIn: "either" }),
    ],
    "/Pod": fields("spec", "", {
      except: pathsIn(`containers.*.image initContainers.*.image activeDeadlineSeconds ${SCHEDULING}`, "spec."),
    }),
    "/ResourceQuota": fields("spec.scopes"),
    "/Secret": fields("type"),
    "/Service": fields("clusterIP clusterIPs.0 loadBalancerClass healthCheckNodePort", "spec.", { absentIn: "either" }),
    "apps/DaemonSet": SELECTOR,
    "apps/Deployment": SELECTOR,
    "apps/ReplicaSet": SELECTOR,
    "apps/StatefulSet": fields("selector serviceName podManagementPolicy volumeClaimTemplates", "spec.", {
      except: pathsIn("apiVersion kind status", "spec.volumeClaimTemplates.*."),
    }),
    "batch/Job": fields(
      "selector template completions completionMode podFailurePolicy backoffLimitPerIndex managedBy successPolicy",
      "spec.",
    ),
    "discovery.k8s.io/EndpointSlice": fields("addressType"),
    "networking.k8s.io/IngressClass": fields("spec.controller"),
    "node.k8s.io/RuntimeClass": fields("handler"),
    "rbac.authorization.k8s.io/ClusterRoleBinding": ROLE_REF,
    "rbac.authorization.k8s.io/RoleBinding": ROLE_REF,
    "scheduling.k8s.io/PriorityClass": fields("value preemptionPolicy"),
    "storage.k8s.io/StorageClass": fields("provisioner parameters reclaimPolicy volumeBindingMode"),
  }),
);

const valueAt = (value: unknown, path: Path): unknown =>
  path.reduce((part, step) => {
    if (Array.isArray(part)) return part[Number(step)];
    return isMap(part) ? own(part, String(step)) : isOpen(part) ? part : undefined;
  }, value);

const isOpen = (value: unknown): boolean => isUnknown(value) || value instanceof PartialText;

/** The fields of a kind that cannot change. `read` gives a value of the stored object, on which a few depend. */
export function immutableFields(
  gvk: Gvk,
  schema: Schema | undefined,
  read: (path: Path) => unknown,
): readonly ImmutableField[] {
  if (!isBuiltIn(gvk)) return schema ? declaredIn(schema) : [];
  const kind = `${gvk.group}/${gvk.kind}`;
  const listed = BUILT_IN.get(kind) ?? [];
  if ((kind === "/ConfigMap" || kind === "/Secret") && read(["immutable"]) === true) {
    return [...listed, ...fields("immutable data binaryData stringData")];
  }
  if (kind !== "batch/Job") return listed;
  // An indexed Job can be resized, and a suspended one can still be told where to run.
  const except = [
    ...(read(["spec", "completionMode"]) === "Indexed" ? pathsIn("spec.completions") : []),
    ...(read(["spec", "suspend"])
      ? [[...JOB_TEMPLATE, "metadata"], ...pathsIn(SCHEDULING, "spec.template.spec.")]
      : []),
  ];
  return listed.map((field) => ({ ...field, except }));
}

const UNCHANGED = /^(?:self((?:\.\w+)*)==oldSelf\1|oldSelf((?:\.\w+)*)==self\2)$/;

/** A CRD's `self == oldSelf`, which runs only where the old and the new object both have the value. */
const declaredIn = memo((root: Schema): ImmutableField[] => {
  const found: ImmutableField[] = [];
  const descend = (schema: Schema, path: Path, above: readonly Schema[]): void => {
    if (!schema || above.includes(schema)) return;
    const validations = schema["x-kubernetes-validations"];
    for (const validation of Array.isArray(validations) ? validations : []) {
      const match = UNCHANGED.exec(String(validation?.rule).replace(/\s/g, ""));
      const below = (match?.[1] ?? match?.[2])?.split(".").slice(1);
      if (below) found.push({ path: [...path, ...below], absentIn: "either" });
    }
    const any = schema["x-kubernetes-list-type"] === "map" ? schema.items : schema.additionalProperties;
    const { properties } = schema;
    if (!properties && typeof any !== "object") return;
    const chain = [...above, schema];
    for (const [step, member] of Object.entries(properties ?? {})) descend(member, [...path, step], chain);
    if (typeof any === "object") descend(any, [...path, "*"], chain);
  };
  descend(root, [], []);
  return found.filter(({ path }) => path[0] !== "status");
});

const liesIn = (path: Path, pattern: Path): boolean =>
  pattern.length <= path.length && pattern.every((step, at) => step === "*" || step === String(path[at]));

/** Whether the value at `path` is part of the immutable field. */
export const covers = (field: ImmutableField, path: Path): boolean =>
  liesIn(path, field.path) && !field.except?.some((each) => liesIn(path, each));

/** One place in the old and in the new object. */
interface Pair {
  readonly path: Path;
  readonly before: unknown;
  readonly after: unknown;
  readonly schema: Schema;
  readonly owner?: Pair;
}

function memberPair(owner: Pair, step: string | number): Pair {
  const schema = schemaAt(owner.schema, [step]) ?? {};
  const [before, after] = [owner.before, owner.after].map((value) => valueAt(value, [step]) ?? undefined);
  return { path: [...owner.path, step], before, after, schema, owner };
}

function stepsOf({ before, after }: Pair): (string | number)[] {
  const keysOf = (value: unknown) =>
    Array.isArray(value) ? [...value.keys()] : isMap(value) ? Object.keys(value) : [];
  return [...new Set([...keysOf(before), ...keysOf(after)])];
}

/** The items of a keyed list are paired by their keys, as the API server pairs them for `oldSelf`. */
function pairsAt(pair: Pair, [step, ...rest]: Path): Pair[] {
  if (step === undefined) return [pair];
  const keys = pair.schema["x-kubernetes-list-map-keys"];
  const members = (step === "*" ? stepsOf(pair) : [step]).map((each) => {
    const member = memberPair(pair, each);
    if (!keys || !Array.isArray(pair.before)) return member;
    const sameKeys = (item: unknown) => keys.every((key) => valueAt(item, [key]) === valueAt(member.after, [key]));
    return { ...member, before: pair.before.find(sameKeys) };
  });
  return members.flatMap((member) => pairsAt(member, rest));
}

function differs(pair: Pair, field: ImmutableField, builtIn: boolean): boolean {
  const { before, after, schema, owner, path } = pair;
  if (!covers(field, path)) return false;
  if (isOpen(before) || isOpen(after)) return surelyDiffer(before, after);
  const steps = stepsOf(pair);
  if (steps.length > 0) {
    // Where the order of a list means nothing, CEL's `==` ignores it.
    const unordered = !builtIn && /^(set|map)$/.test(schema["x-kubernetes-list-type"] ?? "");
    if (unordered && Array.isArray(before) && Array.isArray(after) && before.length === after.length) {
      const item = memberPair(pair, 0);
      return after.some((now) => before.every((old) => differs({ ...item, before: old, after: now }, field, builtIn)));
    }
    return steps.some((step) => differs(memberPair(pair, step), field, builtIn));
  }
  if (before !== undefined && after !== undefined) {
    return !(typeof before === "object" && typeof after === "object") && !sameScalar(before, after, schema);
  }
  if (before === after || !builtIn) return before !== after;
  const holder = before === undefined ? owner?.after : owner?.before;
  return !isZero(before ?? after) && !holdsDefault(holder, String(path.at(-1)), schema, true);
}

/** A Secret stores `stringData` in `data`. */
function stored(object: unknown, { group, kind }: Gvk): unknown {
  if (group || kind !== "Secret" || !isMap(object) || !object.stringData) return object;
  const { stringData, data = {}, ...rest } = object;
  if (!isMap(stringData) || !isMap(data)) return { ...rest, data: isMap(data) ? stringData : data };
  const encoded = Object.entries(stringData).map(([key, value]) => [
    key,
    typeof value === "string" ? Buffer.from(value).toString("base64") : UNKNOWN_VALUE,
  ]);
  return { ...rest, data: { ...data, ...Object.fromEntries(encoded) } };
}

const CLAIM_SIZE = ["spec", "resources", "requests", "storage"];

/** Why the API server would refuse to apply `after` over `before`. An unknown value passes, and none is quoted. */
export function refusedUpdates(before: unknown, after: unknown, gvk: Gvk, schema: Schema | undefined): Refusal[] {
  const builtIn = isBuiltIn(gvk);
  const [old, now] = [before, after].map((each) => (builtIn ? stored(each, gvk) : withDefaults(each, schema ?? {})));
  const root: Pair = { path: [], before: old, after: now, schema: schema ?? {} };
  const refusals = immutableFields(gvk, schema, (path) => valueAt(old, path)).flatMap((field) =>
    pairsAt(root, field.path)
      .filter((pair) => !mayBeAbsent(pair, field) && differs(pair, field, builtIn))
      .map(({ path }): Refusal => ({ path, cause: "immutable", message: "cannot change once the object exists" })),
  );
  if (builtIn && gvk.kind === "PersistentVolumeClaim") {
    const [was, is] = [old, now].map((each) => amountOf(valueAt(each, CLAIM_SIZE)));
    if (was !== undefined && is !== undefined && is < was) {
      refusals.push({ path: CLAIM_SIZE, cause: "immutable", message: "can grow, but cannot shrink" });
    }
  }
  return refusals;
}

function mayBeAbsent({ before, after, path }: Pair, { absentIn }: ImmutableField): boolean {
  // The address that the cluster gave a Service is never `None`.
  if (path.at(-1) === "clusterIP" && after === "None") return false;
  return (absentIn !== undefined && before === undefined) || (absentIn === "either" && after === undefined);
}
