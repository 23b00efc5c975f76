import { asResource } from "../../kube/schema/crd";
import { withDefaults } from "../../kube/schema/defaults";
import type { Schema } from "../../kube/schema/schema";
import type { Refusal } from "../../kube/validation/object";
import { refusalsOf } from "../../kube/validation/object";
import { memoized } from "../../text/memo";
import { parseYaml } from "../../yaml/parse";
import { toPlain } from "../../yaml/tree";
import type { TypedRgd } from "../model/typed-rgd";
import type { SimpleSchema } from "../read/simpleschema/build";
import { asData, type Data, exactValue, mapValues, metadataOf } from "./data";

export const DEFAULT_NAMESPACE = "default";

/** The instance as kro reads it: with its defaults and a namespace, and without a status. */
export function storedInstance(rgd: TypedRgd, instance: object): Data {
  const { status: _, ...stored } = asData(withDefaults(instance, { properties: { spec: exactSpec(rgd) } }));
  const { namespace, ...rest } = metadataOf(instance);
  const metadata = Object.fromEntries(Object.entries(rest).filter(([, value]) => value !== null));
  return {
    ...stored,
    metadata: rgd.source.namespaced ? { ...metadata, namespace: namespace || DEFAULT_NAMESPACE } : metadata,
  };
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
export function refusals(rgd: TypedRgd, instance: Data): Refusal[] {
  const { gvk } = rgd.source;
  const { generateName, name = generateName && `${generateName}abcde` } = metadataOf(instance);
  const schema = asResource({ type: "object", properties: { spec: rgd.simpleSchema.spec } });
  return gvk ? refusalsOf({ ...instance, metadata: { ...metadataOf(instance), name } }, gvk, schema, "created") : [];
}
