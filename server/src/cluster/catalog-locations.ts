import { resolve } from "node:path";
import type { Host } from "../host/host";
import { shownPath } from "../host/paths";
import type { Gvk } from "../kube/gvk";
import { isUrl, printableUrl } from "./schema-downloads";

export const DEFAULT_CATALOG = "default";

const DEFAULT_LAYOUT = "{{.Group}}/{{.ResourceKind}}_{{.ResourceAPIVersion}}.json";
const KUBECONFORM_LAYOUT =
  "{{.NormalizedKubernetesVersion}}-standalone{{.StrictSuffix}}/{{.ResourceKind}}{{.KindSuffix}}.json";
const DEFAULT_ADDRESS = "https://raw.githubusercontent.com/datreeio/CRDs-catalog/main";

const VARIABLE = /\{\{-?\s*\.(\w+)\s*-?\}\}/g;

/** kubeconform's, with the values that they have when it is given no other flag. */
const VARIABLES = new Map<string, (gvk: Gvk) => string>([
  ["Group", ({ group }) => group],
  ["ResourceKind", ({ kind }) => kind.toLowerCase()],
  ["ResourceAPIVersion", ({ version }) => version],
  ["KindSuffix", ({ group, version }) => `-${group.split(".")[0]}-${version}`],
  ["NormalizedKubernetesVersion", () => "master"],
  ["StrictSuffix", () => ""],
]);

const expand = (template: string, gvk: Gvk): string =>
  template.replace(VARIABLE, (written, name) => VARIABLES.get(name)?.(gvk) ?? written);

/** Makes a path absolute. */
export const resolveCatalog = (directory: string, location: string): string =>
  location === DEFAULT_CATALOG || isUrl(location) ? location : resolve(directory, location);

export const isRemoteCatalog = (location: string): boolean => location === DEFAULT_CATALOG || isUrl(location);

export function catalogName(location: string): string {
  if (location === DEFAULT_CATALOG) return "datreeio/CRDs-catalog";
  const fixed = location.replace(/[^/\\]*\{\{.*/s, "") || location;
  return (isUrl(location) ? printableUrl(fixed) : shownPath(fixed)) || ".";
}

/** Why a resolved location cannot be used, as the end of a sentence. */
export function catalogProblem(host: Host, location: string): string | undefined {
  if (expand(location, { group: "", version: "", kind: "" }).includes("{{"))
    return `is a template that may use only ${[...VARIABLES.keys()].map((name) => `{{.${name}}}`).join(", ")}`;
  if (isRemoteCatalog(location)) return undefined;
  return host.files.typeOf(location.replace(/[^/\\]*\{\{.*/s, "")) === "directory" ? undefined : "is not a folder";
}

/** A kind's file below a folder that is laid out as the default catalogue. */
export const fileInCatalog = (gvk: Gvk): string => expand(DEFAULT_LAYOUT, gvk);

/** The names come from a user's file and go into paths and URLs, so only those that Kubernetes allows are looked for. */
const isWellNamed = ({ group, version, kind }: Gvk): boolean =>
  /^[a-z\d-]+(\.[a-z\d-]+)+$/.test(group) && /^[a-z][a-z\d-]*$/.test(version) && /^[A-Z][A-Za-z\d-]*$/.test(kind);

/** The paths or URLs at which a catalogue may have a kind, in order. */
export function addressesIn(host: Host, location: string, gvk: Gvk): string[] {
  if (!isWellNamed(gvk)) return [];
  if (location.includes("{{")) return [expand(location, gvk)];
  const isDefault = location === DEFAULT_CATALOG;
  const base = isDefault ? host.env.KRO_ANALYZER_DEFAULT_CATALOG || DEFAULT_ADDRESS : location;
  return (isDefault ? [DEFAULT_LAYOUT] : [DEFAULT_LAYOUT, KUBECONFORM_LAYOUT])
    .map((layout) => `${base.replace(/\/$/, "")}/${expand(layout, gvk)}`)
    .map((address) => (isUrl(address) ? address : resolve(address)));
}
