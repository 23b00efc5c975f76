/** The release on which all that is said here of TypeKro's lowering was seen. */
export const VERIFIED_VERSION = "0.33.7";

export const isNewerThanVerified = (version: string): boolean =>
  version.localeCompare(VERIFIED_VERSION, "en", { numeric: true }) > 0;

/** What to add to a finding that rests on a gap in the lowering, if the installed version may have closed that. */
export const doubtUnder = (installed: string | undefined): string | undefined =>
  installed && isNewerThanVerified(installed)
    ? `This was seen on TypeKro ${VERIFIED_VERSION}; the installed ${installed} may do better.`
    : undefined;

/** The callees that TypeKro takes for factories when it reads a composition's text. */
export const LOWERED_CALLEES: ReadonlySet<string> = new Set(
  `Deployment ConfigMap Service Ingress StatefulSet DaemonSet Job CronJob Secret secret PersistentVolumeClaim
  ServiceAccount Role RoleBinding ClusterRole ClusterRoleBinding HorizontalPodAutoscaler PodDisruptionBudget
  NetworkPolicy HelmRelease HelmRepository GitRepository Kustomization Namespace LimitRange ResourceQuota
  externalRef observedResource`.split(/\s+/),
);

/** Those of them for which it can add an empty resource, before any of the kind has been made. */
export const STUBBED_CALLEES: ReadonlySet<string> = new Set(
  "Deployment ConfigMap Service Ingress StatefulSet Secret secret NetworkPolicy".split(" "),
);

/** Where TypeKro writes the CEL for a ternary under this key of a factory's argument, whatever the factory. */
export function guessedPath(key: string): string {
  if (["name", "namespace", "labels", "annotations"].includes(key)) return `metadata.${key}`;
  return ["data", "stringData", "binaryData", "immutable", "type"].includes(key) ? key : `spec.${key}`;
}

/** The field that TypeKro adds to every spec. */
export const ADDED_SPEC_FIELD = "typekroArtifactBindings";

export function camelCase(text: string): string {
  const [first = "", ...others] = text.split(/[-_]/);
  const capitalised = others.map((word) => word.slice(0, 1).toUpperCase() + word.slice(1).toLowerCase());
  return first.slice(0, 1).toLowerCase() + first.slice(1) + capitalised.join("");
}

/** The id of a resource that was given none. */
export function derivedId(kind: string, name: string): string {
  const prefix = kind.toLowerCase();
  return camelCase(name.toLowerCase().includes(prefix) ? name : `${prefix}-${name}`);
}

/** The id that TypeKro takes a name in the status for. Mirrors `remapVariableNames` in core/composition/nested-status-cel.ts. */
export function guessedId(name: string, ids: readonly string[]): string | undefined {
  const wanted = name.toLowerCase().replace(/^_+/, "");
  const startsWord = (id: string, index: number) => /[A-Z_-]/.test(id.charAt(index));
  const candidates = [
    ids.filter((id) => id.toLowerCase() === wanted),
    ids,
    ids.filter((id) => id.toLowerCase().startsWith(wanted) && startsWord(id, wanted.length)),
    ids.filter((id) => id.toLowerCase().endsWith(wanted) && startsWord(id, id.length - wanted.length)),
  ];
  return ids.includes(name) ? name : candidates.find(({ length }) => length === 1)?.[0];
}

/** The CEL that TypeKro writes before and after a function's argument in the status. */
export const STATUS_CONVERSIONS: ReadonlyMap<string, readonly [string, string]> = new Map([
  ["Boolean", ["bool(", ")"]],
  ["Number", ["double(", ")"]],
  ["String", ["string(", ")"]],
  ["parseFloat", ["double(", ")"]],
  ["parseInt", ["int(", ")"]],
  ["Math.floor", ["int(", ")"]],
  ["Math.ceil", ["int(", " + 0.999999)"]],
  ["Math.round", ["int(", " + 0.5)"]],
]);
