import { memberOf, type Schema } from "./schema";

/**
 * A copy of `value` as the API server stores it. A default fills what is absent or null, and is itself filled in
 * turn. Any other null in a declared, non-nullable field is dropped. Nothing is made inside an absent object.
 */
export function withDefaults(value: unknown, schema: Schema): unknown {
  if (Array.isArray(value)) {
    const { items } = schema;
    return items ? value.map((item) => filled(item, items) ?? null) : value;
  }
  if (typeof value !== "object" || value === null || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const given = new Map(Object.entries(value));
  const names = new Set([...given.keys(), ...Object.keys(schema.properties ?? {})]);
  const members = [...names].map((name) => {
    const member = memberOf(schema, name);
    return [name, member ? filled(given.get(name), member) : given.get(name)];
  });
  return Object.fromEntries(members.filter(([, member]) => member !== undefined));
}

function filled(value: unknown, schema: Schema): unknown {
  const absent = value === undefined || (value === null && !schema.nullable);
  return withDefaults(absent ? (schema.default ?? undefined) : value, schema);
}
