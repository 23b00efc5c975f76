export function struct(name, fields, open = false) {
  const byName = new Map(Object.entries(fields));
  return { kind: "struct", name, open, field: (field) => byName.get(field), fieldNames: () => [...byName.keys()] };
}
