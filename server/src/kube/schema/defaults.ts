import { memo } from "../../text/memo";
import { isMap } from "../validation/unknown";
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
  const filled = (given: unknown, inner: Schema): unknown => {
    const absent = given === undefined || (given === null && !inner.nullable);
    return withDefaults(absent ? (inner.default ?? (options.keepNulls ? given : undefined)) : given, inner, options);
  };
  if (Array.isArray(value)) {
    const { items } = schema;
    return items ? value.map((item) => filled(item, items) ?? null) : value;
  }
  if (!isMap(value)) return value;
  const given = new Map(Object.entries(value));
  const members = [...new Set([...given.keys(), ...defaultedNames(schema)])].map((name) => {
    const member = memberOf(schema, name);
    return [name, member ? filled(given.get(name), member) : given.get(name)];
  });
  return Object.fromEntries(members.filter(([, member]) => member !== undefined));
}
