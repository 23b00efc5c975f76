import type { Path } from "../yaml/tree";
import { leavesOf, startsWith, valueAt } from "./json";
import type { Instance } from "./state";

/** The fields that say which object a manifest is. */
export const IDENTITY = {
  apiVersion: ["apiVersion"],
  kind: ["kind"],
  name: ["metadata", "name"],
  namespace: ["metadata", "namespace"],
} as const;

export const holdsIdentity = (path: Path): boolean => Object.values(IDENTITY).some((each) => startsWith(each, path));

const SECRET_FIELDS = [
  ["data"],
  ["stringData"],
  ["metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"],
];

/** The fields that hold a Secret's values, whether or not Terraform marks them. */
export const secretFields = ({ manifest }: Instance): Path[] =>
  valueAt(manifest, "apiVersion") === "v1" && valueAt(manifest, "kind") === "Secret" ? SECRET_FIELDS : [];

// Shorter values, such as `admin` or `5432`, turn up in other objects by chance.
const SHORTEST_TRACED = 8;

const base64 = (text: string): string => Buffer.from(text).toString("base64");

/** In plain text and in base64. */
export function secretValues(instance: Instance): string[] {
  return [...instance.sensitive, ...secretFields(instance)]
    .flatMap((path) => [...leavesOf(valueAt(instance.manifest, ...path), path)])
    .flatMap(([path, value]) => (typeof value === "string" && !holdsIdentity(path) ? value : []))
    .flatMap((value) => [value, Buffer.from(value, "base64").toString()])
    .filter((value) => value.length >= SHORTEST_TRACED)
    .flatMap((value) => [value, base64(value)]);
}

/** Terraform's marks, and the secrets that came from a dependency unmarked, as those read through `.object` do. */
export function sensitivePaths(instance: Instance, state: readonly Instance[]): Path[] {
  const secrets = state.filter(({ block }) => instance.dependencies.includes(block)).flatMap(secretValues);
  const copies = [...leavesOf(instance.manifest)].filter(
    ([path, value]) =>
      typeof value === "string" && !holdsIdentity(path) && secrets.some((secret) => value.includes(secret)),
  );
  return [...instance.sensitive, ...copies.map(([path]) => path)];
}
