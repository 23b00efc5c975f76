import { createHash } from "node:crypto";
import type { Path } from "../../yaml/tree";
import { type Gvk, gvkOf } from "../gvk";
import { isSelectorKeyAt, labelUseAt, OWNERSHIP_LABELS, PART_OF } from "./labels";
import { type Fields, fieldOf, isFields, Owners } from "./managed-fields";

/** As an ApplySet and kubectl write a kind without its version: `Deployment.apps`, `Service`. */
export const groupKindName = ({ group, kind }: Omit<Gvk, "version">): string => (group ? `${kind}.${group}` : kind);

const textAt = (object: unknown, ...names: string[]): string | undefined => {
  const value = fieldOf(object, "metadata", ...names);
  return typeof value === "string" ? value : undefined;
};

export const gvkOfObject = ({ apiVersion, kind }: Fields): Gvk => gvkOf(String(apiVersion), String(kind));

/** The ApplySet that an object says it belongs to. */
export const applySetOf = (object: Fields): string | undefined => textAt(object, "labels", PART_OF);

/** The id of the resource that an object was applied for, or whose labels it inherited. */
export const nodeIdOf = (object: Fields): string | undefined => textAt(object, "labels", "kro.run/node-id");

export const INSTANCE_ID = "kro.run/instance-id";

/** kro applied it with the ApplySet label, which was not stored. Had someone removed it later, kro would not own it. */
export const isStripped = (object: Fields): boolean =>
  applySetOf(object) === undefined && Owners.of(object).field("metadata").field("labels").field(PART_OF).includeKro;

export const isSuspended = (instance: Fields): boolean =>
  /^(suspended|disabled)$/i.test(textAt(instance, "annotations", "kro.run/reconcile") ?? "");

/** An instance's objects, and where kro looks for those to prune. */
export class ApplySet {
  readonly id: string;
  readonly namespaces: readonly string[];
  private readonly kinds: ReadonlySet<string>;

  /** kro looks among the kinds and namespaces that it applies now, and those that it recorded on the instance. */
  constructor(instance: Fields, rendered: readonly Fields[]) {
    const { group, kind } = gvkOfObject(instance);
    const namespace = textAt(instance, "namespace");
    const identity = [textAt(instance, "name"), namespace, kind, group].join(".");
    const recorded = (name: string) =>
      textAt(instance, "annotations", `applyset.kubernetes.io/${name}`)?.match(/[^\s,]+/g) ?? [];
    const used = rendered.flatMap((object) => textAt(object, "namespace") ?? []);
    this.id = `applyset-${createHash("sha256").update(identity).digest("base64url")}-v1`;
    this.namespaces = [...new Set([namespace ?? "default", ...used, ...recorded("additional-namespaces")])];
    this.kinds = new Set([...rendered.map(gvkOfObject).map(groupKindName), ...recorded("contains-group-kinds")]);
  }

  /** For an object in one of its namespaces that carries its label, and that kro does not apply. */
  prunes(gvk: Gvk): boolean {
    return this.kinds.has(groupKindName(gvk));
  }
}

/** Each ownership label that one of the object's selectors matches on. */
export function selectedLabels(object: Fields): { path: Path; label: string }[] {
  const gvk = gvkOfObject(object);
  const search = (value: unknown, path: Path): { path: Path; label: string }[] => {
    if (Array.isArray(value)) return value.flatMap((item, index) => search(item, [...path, index]));
    if (typeof value === "string" && isSelectorKeyAt(path)) return [{ path: path.slice(0, -3), label: value }];
    if (!isFields(value)) return [];
    if (labelUseAt(gvk, path) === "selector")
      return Object.keys(value).map((label) => ({ path: path.filter((step) => step !== "matchLabels"), label }));
    return Object.entries(value).flatMap(([name, inner]) => search(inner, [...path, name]));
  };
  const { metadata: _, status: __, ...content } = object;
  return search(content, []).filter(({ label }) => OWNERSHIP_LABELS.has(label));
}
