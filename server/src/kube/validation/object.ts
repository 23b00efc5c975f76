import type { Gvk } from "../gvk";
import { bundledKubernetes } from "../schema/bundled";
import { asResource } from "../schema/crd";
import { withDefaults } from "../schema/defaults";
import { type Schema, UNKNOWN_SCHEMA } from "../schema/schema";
import { brokenRules } from "./cel-rules";
import { KIND_CHECKS } from "./kinds";
import { objectMetadata } from "./kinds/metadata";
import { Place } from "./place";
import { isSamePath, isWithin, type Refusal } from "./refusal";
import { isMap, UNKNOWN_VALUE } from "./unknown";
import { violations } from "./validate";

export type { Refusal };

let builtInKinds: ReadonlySet<string> | undefined;
let anyResource: Schema | undefined;

export function isBuiltIn(gvk: Gvk): boolean {
  builtInKinds ??= new Set(bundledKubernetes().kinds.map(({ group, kind }) => `${group}/${kind}`));
  return builtInKinds.has(`${gvk.group}/${gvk.kind}`);
}

/** With no schema there is still the metadata. A CRD's own schema does not describe the schemas that it holds. */
export function judgedSchema(gvk: Gvk, schema: Schema | undefined): Schema {
  anyResource ??= asResource(UNKNOWN_SCHEMA);
  return schema && gvk.group !== "apiextensions.k8s.io" ? schema : anyResource;
}

/**
 * Why the API server would refuse a server-side apply that creates `object`. With `created`, it is sent as
 * `kubectl apply` sends it, and its null fields are dropped. No message quotes a value of the object.
 */
export function refusalsOf(
  object: unknown,
  gvk: Gvk,
  schema: Schema | undefined,
  sent: "applied" | "created" = "applied",
): Refusal[] {
  const [judged, builtIn] = [judgedSchema(gvk, schema), isBuiltIn(gvk)];
  const filled = builtIn ? object : withDefaults(object, judged, { keepNulls: sent === "applied" });
  if (!isMap(filled)) return [];
  // Whether a status is dropped depends on a subresource, of which a schema says nothing.
  const value =
    "status" in filled || judged.required?.includes("status") ? { ...filled, status: UNKNOWN_VALUE } : filled;
  const found = violations(value, judged, [], builtIn ? "built-in" : sent);
  const root = new Place(value, found);
  objectMetadata(root, gvk, !!schema);
  KIND_CHECKS.get(`${gvk.group && `${gvk.group}/`}${gvk.version} ${gvk.kind}`)?.(root);
  // A rule may fail only because of a value that is already refused.
  const broken = builtIn
    ? []
    : brokenRules(value, judged).filter((rule) => !found.some(({ path }) => isWithin(path, rule.path)));
  return [...found.filter((refusal) => !isEmptyTwice(refusal, found)), ...broken];
}

/** An empty string can be both missing and malformed. */
const isEmptyTwice = ({ path, missing }: Refusal, found: readonly Refusal[]): boolean =>
  !missing && found.some((other) => other.missing?.some((key) => isSamePath([...other.path, key], path)));
