import { Pending } from "../../cel/evaluation/pending";
import type { Schema } from "../../kube/schema/schema";
import { memberOf } from "../../kube/schema/schema";
import type { TypedRgd } from "../model/typed-rgd";
import type { Data } from "./data";
import { isData, mapValues } from "./data";

/** Past this many values only required fields are written, since types that use each other multiply. */
const MOST_VALUES = 500;

/** Gives a schema's default, or else a sample. It may not match a `pattern`. */
function sampler() {
  let values = 0;
  return function sample(schema: Schema, name: string): unknown {
    values++;
    const { type, items, properties = {}, additionalProperties: member, required = [] } = schema;
    const fields = Object.entries(properties).filter(([key]) => values < MOST_VALUES || required.includes(key));
    const isEmptyMap = type === "object" && Object.keys(schema.default ?? {}).length === 0 && fields.length > 0;
    if (schema.default !== undefined && !isEmptyMap) return schema.default;
    if (schema.enum) return schema.enum[0];
    if (items) {
      const length = Math.min(within(1, schema.minItems, schema.maxItems), MOST_VALUES);
      return Array.from({ length }, (_, at) => sample(items, at === 0 ? name : `${name}-${at + 1}`));
    }
    if (typeof member === "object") return { key: sample(member, "value") };
    if (type === "object") return mapValues(Object.fromEntries(fields), (field, key) => sample(field as Schema, key));
    if (type === "boolean") return false;
    if (type !== "string") return within(1, schema.minimum, schema.maximum);
    return name
      .toLowerCase()
      .padEnd(Math.min(schema.minLength ?? 0, MOST_VALUES), "x")
      .slice(0, schema.maxLength);
  };
}

export const sampleOf = (schema: Schema, name: string): unknown => sampler()(schema, name);

/** The instance with a sample in place of each pending value. */
export function withSamples(rgd: TypedRgd, instance: Data): Data {
  const fill = (value: unknown, schema: Schema, name: string): unknown => {
    if (value instanceof Pending) return sampleOf(schema, name);
    if (Array.isArray(value)) return value.map((item) => fill(item, schema.items ?? {}, name));
    return isData(value) ? mapValues(value, (member, key) => fill(member, memberOf(schema, key) ?? {}, key)) : value;
  };
  return { ...instance, metadata: { name: "example" }, spec: fill(instance.spec, rgd.simpleSchema.spec, "") };
}

const within = (value: number, least = value, most = Number.POSITIVE_INFINITY): number =>
  Math.min(Math.max(value, least), most);
