import { apiVersionOf } from "../../kube/gvk";
import { asResource } from "../../kube/schema/crd";
import { withDefaults } from "../../kube/schema/defaults";
import type { Schema } from "../../kube/schema/schema";
import type { Refusal } from "../../kube/validation/object";
import { refusalsOf } from "../../kube/validation/object";
import { memoized } from "../../text/memo";
import { parseYaml } from "../../yaml/parse";
import { nodeAt, type Scalar, toPlain } from "../../yaml/tree";
import type { TypedGraph } from "../model/typed-graph";
import { TypedRgd } from "../model/typed-rgd";
import type { SimpleSchema } from "../read/simpleschema/build";
import { GRAPH_GVK } from "../read/standalone";
import { asData, type Data, exactValue, mapValues, metadataOf } from "./data";

export const DEFAULT_NAMESPACE = "default";

/** A Graph is its own instance, of which only the name and the namespace count. */
export const ownInstance = ({ source: { node } }: TypedGraph, read?: (scalar: Scalar) => unknown): Data => ({
  apiVersion: apiVersionOf(GRAPH_GVK),
  kind: GRAPH_GVK.kind,
  metadata: asData(exactValue(nodeAt(node, "metadata"), read)),
});

/** The instance as kro reads it: with its defaults and a namespace, and without a status. */
export function storedInstance(graph: TypedGraph, instance: object): Data {
  const spec = graph instanceof TypedRgd ? exactSpec(graph) : {};
  const { status: _, ...stored } = asData(withDefaults(instance, { properties: { spec } }));
  const { namespace, ...rest } = metadataOf(instance);
  const metadata = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== null));
  if (graph.source.namespaced) metadata.namespace = namespace || DEFAULT_NAMESPACE;
  return { ...stored, metadata };
}

const LONG_NUMBER = /\d{16}/;

const mayBeInexact = memoized(({ source }: TypedRgd) => ({
  found: LONG_NUMBER.test(JSON.stringify(toPlain(source.schema)) ?? ""),
}));

export const exactSpec = memoized(
  ({ simpleSchema, whole }: TypedRgd): Schema =>
    mayBeInexact(whole).found ? withExactDefaults(simpleSchema.spec, simpleSchema) : simpleSchema.spec,
);

/** A schema holds its defaults as doubles, so those with a long run of digits are read again from their markers. */
function withExactDefaults(schema: Schema, source: SimpleSchema): Schema {
  const { properties = {}, items, additionalProperties: values } = schema;
  const inner = (each: Schema) => withExactDefaults(each, source);
  const written = source.declarations.get(schema)?.markers.findLast(({ marker }) => marker.key.text === "default");
  const text = schema.type === "string" ? "" : (written?.marker.value.text ?? "");
  let copied: Record<string, Schema> | undefined;
  return {
    ...schema,
    default: LONG_NUMBER.test(text) ? exactValue(parseYaml(text).documents[0]) : schema.default,
    // A getter, because types that use each other many times would make an eager copy huge.
    get properties() {
      copied ??= mapValues(properties, (property) => inner(property as Schema));
      return copied;
    },
    items: items && inner(items),
    additionalProperties: typeof values === "object" ? inner(values) : values,
  };
}

/** Why the API server would refuse the instance. */
export function refusals(rgd: TypedGraph, instance: Data): Refusal[] {
  if (!(rgd instanceof TypedRgd)) return [];
  const { gvk } = rgd.source;
  const { generateName, name = generateName && `${generateName}abcde` } = metadataOf(instance);
  const schema = asResource({ type: "object", properties: { spec: rgd.simpleSchema.spec } });
  return gvk ? refusalsOf({ ...instance, metadata: { ...metadataOf(instance), name } }, gvk, schema, "created") : [];
}
