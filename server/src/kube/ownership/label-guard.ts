import type { ClusterView } from "../discovery/served";
import { OWNERSHIP_LABELS, PART_OF } from "./labels";

export const GUARD_NAME = "kro-label-guard";
export const ADMISSION_GROUP = "admissionregistration.k8s.io";
export const POLICY_KIND = "MutatingAdmissionPolicy";
export const BINDING_KIND = "MutatingAdmissionPolicyBinding";
export const NAME_LABEL = "app.kubernetes.io/name";

/** kro's user when its Helm chart is installed as documented. It is a hint, and never assumed. */
export const HELM_USER = "system:serviceaccount:kro-system:kro";

/** A controller counts these by a selector. Stripped of a label that it names, they are created without end. */
export const COUNTED_RESOURCES = ["pods", "replicasets", "controllerrevisions"];

/** Who the API server takes kro for. */
export interface KroIdentity {
  readonly users: readonly string[];
  readonly groups: readonly string[];
}

/** The newest version at which the cluster serves both halves of a guard. */
export function labelGuardAvailability(view: Pick<ClusterView, "ask">): ReturnType<ClusterView["ask"]> {
  const answers = ["v1", "v1beta1", "v1alpha1"].map((version) => {
    const policy = view.ask(ADMISSION_GROUP, POLICY_KIND, [version]);
    return policy.state === "served" ? view.ask(ADMISSION_GROUP, BINDING_KIND, [version]) : policy;
  });
  const first = (state: string) => answers.find((answer) => answer.state === state);
  return first("served") ?? first("unknown") ?? { state: "unserved" };
}

// JSON's strings are CEL's too, so a name stays a name whatever it holds.
const celList = (items: Iterable<string>): string => `[${[...items].map((item) => JSON.stringify(item)).join(", ")}]`;

const noneOf = ({ users, groups }: KroIdentity): string =>
  [
    ...(users.length > 0 ? [`!(request.userInfo.username in ${celList(users)})`] : []),
    ...(groups.length > 0 ? [`!request.userInfo.?groups.orValue([]).exists(group, group in ${celList(groups)})`] : []),
  ].join(" &&\n");

const CONTROLLER_MANAGER = {
  users: ["system:kube-controller-manager"],
  groups: ["system:serviceaccounts:kube-system"],
};

/** Only what this write adds: a label that kro put there earlier must survive everyone's updates. */
const INTRODUCED = `${celList(OWNERSHIP_LABELS.keys())}.filter(key,
  key in object.metadata.?labels.orValue({}) &&
  (oldObject == null || !(key in oldObject.metadata.?labels.orValue({}))))`;

const NOT_COUNTED = `!(request.resource.group in ["", "apps"] &&
  request.resource.resource in ${celList(COUNTED_RESOURCES)} &&
  object.metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false)))`;

/** A parent names its tool. A member of kubectl's has a real id and nothing of kro's. */
const NOT_ANOTHER_APPLYSET = `object.metadata.?labels.orValue({}).exists(key, key.startsWith("kro.run/")) || (
  object.metadata.?annotations[?"applyset.kubernetes.io/tooling"].orValue("kro/").startsWith("kro/") &&
  !(request.?options.?fieldManager.orValue("") in ["kubectl", "kubectl-client-side-apply"] &&
    object.metadata.?labels[?"${PART_OF}"].orValue("").matches("^applyset-[A-Za-z0-9_-]{43}-v1$")))`;

const REMOVAL = `${INTRODUCED}
.map(key, JSONPatch{op: "remove", path: "/metadata/labels/" + jsonpatch.escapeKey(key)})`;

/** A policy, and the binding that turns it on, by which only kro can put its ownership labels on an object. */
export function labelGuardManifests(version: string, kro: KroIdentity): object[] {
  const apiVersion = `${ADMISSION_GROUP}/${version}`;
  const metadata = () => ({ name: GUARD_NAME, labels: { [NAME_LABEL]: GUARD_NAME } });
  // `*` leaves out subresources, and a status write can add a label too.
  const resources = ["*", "*/status"];
  const spec = {
    failurePolicy: "Ignore",
    reinvocationPolicy: "IfNeeded",
    matchConstraints: {
      resourceRules: [{ apiGroups: ["*"], apiVersions: ["*"], operations: ["CREATE", "UPDATE"], resources }],
    },
    matchConditions: [
      { name: "not-kro", expression: noneOf(kro) },
      { name: "not-the-controller-manager", expression: noneOf(CONTROLLER_MANAGER) },
      // A write that matches can fail while its CRD is new, so as few as possible match.
      { name: "introduces-a-label", expression: `${INTRODUCED}.size() > 0` },
      { name: "not-counted-by-a-selector", expression: NOT_COUNTED },
      { name: "not-another-tools-applyset", expression: NOT_ANOTHER_APPLYSET },
    ],
    mutations: [{ patchType: "JSONPatch", jsonPatch: { expression: REMOVAL } }],
  };
  return [
    { apiVersion, kind: POLICY_KIND, metadata: metadata(), spec },
    { apiVersion, kind: BINDING_KIND, metadata: metadata(), spec: { policyName: GUARD_NAME } },
  ];
}
