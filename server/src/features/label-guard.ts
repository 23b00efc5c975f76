import { stringify } from "yaml";
import type { ClusterView } from "../kube/discovery/served";
import type { KroIdentity } from "../kube/ownership/label-guard";
import { labelGuardAvailability, labelGuardManifests, POLICY_KIND } from "../kube/ownership/label-guard";
import { UserError } from "../text/user-error";

const HEADER = `# Lets only kro put its ownership labels on an object, so that it does not prune what an operator copied them to.
# Check that the condition \`not-kro\` names kro: otherwise kro's own labels are stripped, and it stops pruning.
`;

/** The version to write a guard at. It is never guessed. */
export function guardVersion(cluster: ClusterView): string {
  const availability = labelGuardAvailability(cluster);
  if (availability.state === "served") return availability.version;
  throw new UserError(
    availability.state === "unserved"
      ? `The cluster "${cluster.name}" does not serve ${POLICY_KIND}, so it cannot have a label guard. Kubernetes 1.36 ` +
          `always serves it; 1.34 and 1.35 need the feature gate ${POLICY_KIND} and the API admissionregistration.k8s.io/v1beta1.`
      : `It is unknown whether the cluster "${cluster.name}" serves ${POLICY_KIND} (${availability.reason}), ` +
          `so no guard was written. ${availability.detail}`,
  );
}

/** The label guard for a cluster, as YAML for the user to apply. */
export function guardFile(cluster: ClusterView, kro: KroIdentity): string {
  const names = [...kro.users, ...kro.groups];
  if (names.length === 0 || names.some((name) => name === "" || name !== name.trim()))
    throw new UserError("kro's user or group must be named, with no space around it.");
  const manifests = labelGuardManifests(guardVersion(cluster), kro);
  return HEADER + manifests.map((manifest) => stringify(manifest, { lineWidth: 0 })).join("---\n");
}
