export function struct(name, fields, open = false) {
  const byName = new Map(Object.entries(fields));
  return { kind: "struct", name, open, field: (field) => byName.get(field), fieldNames: () => [...byName.keys()] };
}

/** Splits `a + «b»` into the text and the marked range. */
export function marked(source) {
  const text = source.replace(/[«»]/g, "");
  return { text, range: { start: source.indexOf("«"), end: source.indexOf("»") - 1 } };
}

/** A repeatable source of whole numbers below a bound. */
export function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (state * 48271) % 2147483647;
    return state % bound;
  };
}
