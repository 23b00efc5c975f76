import { memo } from "../../text/memo";
import { isMap, own, setOwn } from "../validation/unknown";
import { memberOf, type Schema } from "./schema";

const defaultedNames = memo(({ properties }: Schema) =>
  Object.keys(properties ?? {}).filter((name) => properties?.[name]?.default !== undefined),
);

/**
 * A copy of `value` as the API server stores it. A default fills what is absent or null, and is itself filled in
 * turn. Any other null in a declared, non-nullable field is dropped, except by server-side apply. Nothing is made
 * inside an absent object.
 */
export function withDefaults(value: unknown, schema: Schema, options: { keepNulls?: boolean } = {}): unknown {
  return filledIn(value, schema, options.keepNulls ?? false);
}

function orDefault(given: unknown, schema: Schema, keepNulls: boolean): unknown {
  const absent = given === undefined || (given === null && !schema.nullable);
  return filledIn(absent ? (schema.default ?? (keepNulls ? given : undefined)) : given, schema, keepNulls);
}

function filledIn(value: unknown, schema: Schema, keepNulls: boolean): unknown {
  if (Array.isArray(value)) {
    const { items } = schema;
    return items ? value.map((item) => orDefault(item, items, keepNulls) ?? null) : value;
  }
  if (!isMap(value)) return value;
  const filled = {};
  const fill = (name: string) => {
    const [member, given] = [memberOf(schema, name), own(value, name)];
    const result = member ? orDefault(given, member, keepNulls) : given;
    if (result !== undefined) setOwn(filled, name, result);
  };
  Object.keys(value).forEach(fill);
  for (const name of defaultedNames(schema)) if (!Object.hasOwn(value, name)) fill(name);
  return filled;
}
