type Store<Key, Value> = Pick<Map<Key, Value>, "get" | "has"> & { set(key: Key, value: Value): unknown };

function remembering<Key, Value>(values: Store<Key, Value>, compute: (key: Key) => Value): (key: Key) => Value {
  return (key) => {
    const known = values.get(key);
    if (known !== undefined || values.has(key)) return known as Value;
    const value = compute(key);
    values.set(key, value);
    return value;
  };
}

/** Remembers a result for as long as its argument lives. */
export const memo = <Key extends object, Value>(compute: (key: Key) => Value) =>
  remembering(new WeakMap<Key, Value>(), compute);

/** Remembers every result, for an owner that dies with one edit. That costs the collector far less than `memo`. */
export const cached = <Key, Value>(compute: (key: Key) => Value) => remembering(new Map<Key, Value>(), compute);

/** Remembers the results for the texts used most recently, which are at most twice `budget` long in all. */
export function memoText<Value extends object>(budget: number, compute: (text: string) => Value) {
  let [recent, older] = [new Map<string, Value>(), new Map<string, Value>()];
  let spent = 0;
  return (given: string): Value => {
    const known = recent.get(given);
    if (known) return known;
    // A substring keeps its whole file alive, and a copy does not.
    const text = structuredClone(given);
    const value = older.get(text) ?? compute(text);
    if (spent + text.length > budget) [recent, older, spent] = [new Map(), recent, 0];
    if (text.length <= budget) recent.set(text, value);
    spent += text.length;
    return value;
  };
}

/**
 * Like `memo`, for the results that several rules read from one model, which holds them itself. In a `WeakMap` they
 * would carry each edit's whole model past the collector's quick passes.
 */
export function memoized<Model extends { readonly memos: Map<unknown, unknown> }, Value extends object>(
  compute: (model: Model) => Value,
): (model: Model) => Value {
  return (model) => {
    const known = model.memos.get(compute) as Value | undefined;
    if (known) return known;
    const value = compute(model);
    model.memos.set(compute, value);
    return value;
  };
}

/** Like `memoized`, for each part of a model, worked out when first asked for and shared by the model's views. */
export function memoizedPerPart<
  Model extends { readonly memos: Map<unknown, unknown>; readonly whole: Model },
  Part,
  Value,
>(compute: (model: Model, part: Part) => Value): (model: Model, part: Part) => Value {
  const valuesOf = memoized((model: Model) => cached((part: Part) => compute(model, part)));
  return (model, part) => valuesOf(model.whole)(part);
}
