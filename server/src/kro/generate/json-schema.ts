import { apiVersionOf, type Gvk } from "../../kube/gvk";
import { preservesUnknown, propertyOf, type Schema } from "../../kube/schema/schema";
import type { TypedRgd } from "../model/typed-rgd";
import { mapValues } from "../render/data";
import { openApiSchema, present } from "./crd";

/** A JSON Schema for instances. Like kubectl, it refuses unknown fields. CEL rules have no counterpart in it. */
export function jsonSchemaOf(rgd: TypedRgd, gvk: Gvk): object {
  const { spec = {}, status = {} } = openApiSchema(rgd).properties ?? {};
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: gvk.kind,
    type: "object",
    required: ["apiVersion", "kind", "metadata"],
    properties: {
      apiVersion: { type: "string", enum: [apiVersionOf(gvk)] },
      kind: { type: "string", enum: [gvk.kind] },
      metadata: { type: "object" },
      spec: convert(spec),
      status: convert(status),
    },
    additionalProperties: false,
  };
}

function convert(schema: Schema): object {
  const { type, properties, items, additionalProperties: values, pattern } = schema;
  // The API server fills in defaults before it looks for what is required.
  const required = schema.required?.filter((name) => propertyOf(schema, name)?.default === undefined);
  const isClosed = type === "object" && !preservesUnknown(schema);
  return present({
    ...Object.fromEntries(Object.entries(schema).filter(([key]) => !key.startsWith("x-kubernetes-"))),
    pattern: pattern && isPortable(pattern) ? pattern : undefined,
    required: required?.length ? required : undefined,
    properties: properties && mapValues(properties, (field) => convert(field as Schema)),
    items: items && convert(items),
    uniqueItems: schema["x-kubernetes-list-type"] === "set" || undefined,
    additionalProperties: typeof values === "object" ? convert(values) : isClosed ? false : undefined,
  });
}

/** Editors read a pattern as JavaScript does, where RE2's flags, named classes and anchors fail or mean something else. */
const isPortable = (pattern: string): boolean =>
  !/\(\?[^:]|\[:\^?[a-z]+:\]|\\[AzQCpP]|\\x\{/.test(pattern.replaceAll("\\\\", ""));
