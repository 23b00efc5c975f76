import { asResource, published } from "./crd";
import type { Schema } from "./schema";

type Json = Record<string, unknown>;

const isJsonObject = (value: unknown): value is Json =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** A catalogue's file as the API server would publish its CRD. Nothing if it is not the schema of an object. */
export function fromJsonSchema(document: unknown): Schema | undefined {
  if (!isJsonObject(document) || !(isJsonObject(document.properties) || document.type === "object")) return undefined;
  return asResource(published(restored(document)));
}

/** Undoes what converters from OpenAPI to JSON Schema do. */
function restored(part: unknown): Schema {
  if (!isJsonObject(part) || "$ref" in part) return { incomplete: true };
  const { type, properties, items, additionalProperties, oneOf, ...rest } = part;
  const schema: Json = rest;
  const choices = Array.isArray(oneOf) && oneOf.every((each) => isJsonObject(each) && each.type) ? oneOf : undefined;
  const all: unknown[] = (choices?.map((each) => each.type) ?? [type ?? []]).flat();
  const types = [...new Set(all)].filter((each) => each !== "null").sort();
  if (all.includes("null")) schema.nullable = true;
  if (types.join() === "integer,string") schema["x-kubernetes-int-or-string"] = true;
  else if (types.length > 1) return { incomplete: true };
  else if (types.length === 1) schema.type = types[0];
  if (oneOf && !choices) schema.oneOf = oneOf;
  if (isJsonObject(properties)) {
    // Beside a field that is named `properties`, the converter leaves a stray `additionalProperties: false`.
    const fields = Object.entries(properties).filter(([, field]) => field !== false);
    schema.properties = Object.fromEntries(fields.map(([name, field]) => [name, restored(field)]));
  }
  if (items) schema.items = restored(items);
  // `false` is added to every object that has properties, even to one that keeps unknown fields.
  if (additionalProperties)
    schema.additionalProperties = additionalProperties === true || restored(additionalProperties);
  for (const [flag, bound] of [
    ["exclusiveMinimum", "minimum"],
    ["exclusiveMaximum", "maximum"],
  ] as const) {
    if (typeof schema[flag] === "number") Object.assign(schema, { [bound]: schema[flag], [flag]: true });
  }
  return schema;
}
