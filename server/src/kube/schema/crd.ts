import * as v from "valibot";
import { objectMetaSchema } from "./bundled";
import type { KindDefinition } from "./catalog";
import type { Schema } from "./schema";

const Crd = v.object({
  apiVersion: v.literal("apiextensions.k8s.io/v1"),
  kind: v.literal("CustomResourceDefinition"),
  spec: v.object({
    group: v.string(),
    names: v.object({ kind: v.string(), plural: v.fallback(v.optional(v.string()), undefined) }),
    scope: v.optional(v.string()),
    versions: v.array(
      v.object({
        name: v.string(),
        served: v.optional(v.boolean()),
        schema: v.optional(v.object({ openAPIV3Schema: v.custom<Schema>(isObject) })),
      }),
    ),
  }),
});

function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null;
}

/** The served versions of a CRD, or of each CRD in a `List`. Any other document gives none. */
export function crdDefinitions(document: unknown, path: string): KindDefinition[] {
  if (isObject(document) && Array.isArray(document.items)) {
    return document.items.flatMap((item) => crdDefinitions(item, path));
  }
  const crd = v.safeParse(Crd, document);
  if (!crd.success) return [];
  const { group, names, scope, versions } = crd.output.spec;
  return versions
    .filter(({ served }) => served !== false)
    .map(({ name, schema }) => ({
      gvk: { group, version: name, kind: names.kind },
      plural: names.plural,
      namespaced: scope !== "Cluster",
      schema: asResource(published(schema?.openAPIV3Schema)),
      origin: { source: "crd", path },
    }));
}

/** Adds the fields that the API server gives to every custom resource. */
export function asResource(schema: Schema): Schema {
  const text = { type: "string" };
  return {
    ...schema,
    properties: { ...schema.properties, apiVersion: text, kind: text, metadata: objectMetaSchema() },
  };
}

const LISTS = ["required", "enum", "x-kubernetes-list-map-keys", "x-kubernetes-validations"] as const;
const BRANCHES = ["allOf", "anyOf", "oneOf"] as const;

const hasMalformedList = (schema: Schema): boolean =>
  LISTS.some((key) => schema[key] && !Array.isArray(schema[key])) ||
  BRANCHES.some((key) => schema[key] && !(Array.isArray(schema[key]) && schema[key].every(isObject)));

/** The API server completes embedded resources too. A malformed part becomes unknown. */
export function published(schema: Schema | undefined): Schema {
  if (!isObject(schema as unknown) || !schema || hasMalformedList(schema)) return { incomplete: true };
  const { properties, items, additionalProperties } = schema;
  // A large CRD has tens of thousands of parts, and nearly all stay as they are.
  let result = schema;
  if (properties) {
    const fields = Object.entries(properties).map(([name, field]) => [name, published(field)] as const);
    const same = isObject(properties) && fields.every(([name, field]) => field === properties[name]);
    if (!same) result = { ...result, properties: Object.fromEntries(fields) };
  }
  const item = items && published(items);
  if (item !== items) result = { ...result, items: item };
  const rest = isObject(additionalProperties) ? published(additionalProperties) : additionalProperties;
  if (rest !== additionalProperties) result = { ...result, additionalProperties: rest };
  return schema["x-kubernetes-embedded-resource"] ? asResource(result) : result;
}
