import { withDefaults } from "../../kube/schema/defaults";
import type { Schema } from "../../kube/schema/schema";
import { violations } from "../../kube/validation/validate";
import { code } from "../../text/words";
import { parseYaml } from "../../yaml/parse";
import { type Path, pathText } from "../../yaml/tree";
import type { TypedRgd } from "../model/typed-rgd";
import { brokenRules } from "../model/validation-rules";
import type { SimpleSchema } from "../read/simpleschema/build";
import { asData, type Data, exactValue, mapLeaves, mapValues, metadataOf } from "./data";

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

export const exactSpec = ({ simpleSchema }: TypedRgd): Schema => withExactDefaults(simpleSchema.spec, simpleSchema);

/** A schema holds its defaults as doubles, so those with a long run of digits are read again from their markers. */
function withExactDefaults(schema: Schema, source: SimpleSchema): Schema {
  const { properties = {}, items, additionalProperties: values } = schema;
  const inner = (each: Schema) => withExactDefaults(each, source);
  const written = source.declarations.get(schema)?.markers.findLast(({ marker }) => marker.key.text === "default");
  const text = schema.type === "string" ? "" : (written?.marker.value.text ?? "");
  let copied: Record<string, Schema> | undefined;
  return {
    ...schema,
    default: /\d{16}/.test(text) ? exactValue(parseYaml(text).documents[0]) : schema.default,
    // A getter, because types that use each other many times would make an eager copy huge.
    get properties() {
      copied ??= mapValues(properties, (property) => inner(property as Schema));
      return copied;
    },
    items: items && inner(items),
    additionalProperties: typeof values === "object" ? inner(values) : values,
  };
}

export interface Refusal {
  readonly path: Path;
  readonly message: string;
}

/** Why the API server would refuse the instance. */
export function refusals(rgd: TypedRgd, instance: object): Refusal[] {
  const { spec } = storedInstance(rgd, instance);
  const schema = rgd.simpleSchema.spec;
  const { generateName, name = generateName, namespace } = metadataOf(instance);
  const rounded = mapLeaves(spec, (leaf) => (typeof leaf === "bigint" ? Number(leaf) : leaf));
  const misfits: Refusal[] = [
    ...(name && typeof name === "string" ? [] : [{ path: ["metadata", "name"], message: "must be a name" }]),
    ...(typeof (namespace ?? "") === "string" ? [] : [{ path: ["metadata", "namespace"], message: "must be a name" }]),
    ...Object.keys(instance)
      .filter((key) => !["apiVersion", "kind", "metadata", "spec", "status"].includes(key))
      .map((key) => ({ path: [key], message: "is not a declared field" })),
    ...violations(rounded, schema, ["spec"]),
  ];
  const found =
    misfits.length > 0
      ? misfits
      : brokenRules(spec, schema, {}, ["spec"]).map(({ path, rule }) => ({
          path,
          message: `breaks the rule ${code(rule)}`,
        }));
  return found.map(({ path, message }) => ({ path, message: `${code(pathText(path))} ${message}.` }));
}
