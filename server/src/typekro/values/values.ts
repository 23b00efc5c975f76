import type { Shape } from "./shape";
import type { Conditions, Entry, Identity, ListValue, Member, ObjectValue, Primitive, Ref, Value } from "./types";

export const UNKNOWN: Value = { kind: "unknown" };
export const OPAQUE: Value = { kind: "unknown", opaque: true };

export const plain = (value: Primitive): Value => ({ kind: "plain", value });
export const UNDEFINED = plain(undefined);

export const objectOf = (entries: Iterable<Member>, createdUnder: Conditions, open = false): ObjectValue => ({
  kind: "object",
  entries: new Map(entries),
  identity: { open, createdUnder },
});

export const listOf = (items: Entry[], createdUnder: Conditions, open = false): ListValue => ({
  kind: "list",
  items,
  identity: { open, createdUnder },
});

export const rootRef = (shape: Shape): Ref => ({ kind: "ref", path: [], shape, optional: false, trail: [] });

export const stringOf = (value: Value | undefined): string | undefined =>
  value?.kind === "plain" && typeof value.value === "string" ? value.value : undefined;

export const fieldOf = (value: Value | undefined, key: string): Value | undefined =>
  value?.kind === "object" ? value.entries.get(key)?.value : undefined;

export const isNullish = (value: Value): boolean => value.kind === "plain" && (value.value ?? null) === null;

function childrenOf(value: Value): readonly Value[] {
  if (value.kind === "object") return [...value.entries.values()].map((entry) => entry.value);
  if (value.kind === "list") return value.items.map((item) => item.value);
  if (value.kind === "either") return value.options;
  return value.kind === "text" || value.kind === "cel" ? value.parts : [];
}

export const MOST_CONTENTS = 2000;

/** The value and all that is inside it. */
export function contents(value: Value): Value[] {
  const found = new Set([value]);
  for (const each of found) if (found.size < MOST_CONTENTS) for (const child of childrenOf(each)) found.add(child);
  return [...found];
}

export const isRef = (value: Value): value is Ref => value.kind === "ref";

/** The one item that a list of the spec has while TypeKro renders. */
export const isLoopItem = (value: Value): boolean => isRef(value) && value.path.at(-1) === "$item";

export const holdsRef = (value: Value): boolean => isRef(value) || (value.kind === "text" && value.parts.some(isRef));

export const optionsOf = (value: Value): readonly Value[] => (value.kind === "either" ? value.options : [value]);

export const isPlain = (value: Value, wanted: Primitive): boolean => value.kind === "plain" && value.value === wanted;

export const sameConstant = (a: Value, b: Value): boolean =>
  a === b || (a.kind === "plain" && b.kind === "plain" && a.value === b.value && !a.faults && !b.faults);

/** Its truthiness while TypeKro renders, if that is known. */
export function truthOf(value: Value): boolean | undefined {
  if (value.kind === "plain") return Boolean(value.value);
  if (value.kind === "unknown" || value.kind === "api") return undefined;
  if (value.kind !== "either") return true;
  const [first, ...others] = value.options.map(truthOf);
  return others.every((each) => each === first) ? first : undefined;
}

export const refName = ({ resource, path }: Ref): string =>
  [resource ? (resource.id ?? "resource") : "spec", ...path].join(".").replaceAll(".$item", "[]");

/** The JSON of a value that is known, and the same for every instance. */
export function jsonOf(value: Value): string | undefined {
  const all = contents(value);
  const isConstant = (each: Value) =>
    !each.faults?.length &&
    !each.from?.length &&
    !each.via &&
    (each.kind === "plain" || ("identity" in each && !each.identity.open && isData(each.identity)));
  // Shared parts can make a few values into any amount of text, and a cycle into no end of it.
  const isTree =
    all.flatMap(childrenOf).filter((each) => "identity" in each).length <
      all.filter((each) => "identity" in each).length || all.length === 1;
  const data = (each: Value): unknown => {
    if (each.kind === "object")
      return Object.fromEntries([...each.entries].map(([key, { value }]) => [key, data(value)]));
    return each.kind === "list" ? each.items.map((item) => data(item.value)) : each.kind === "plain" && each.value;
  };
  return all.length < MOST_CONTENTS && all.every(isConstant) && isTree ? JSON.stringify(data(value)) : undefined;
}

const isData = ({ collection, prototype, accessors, class: parts }: Identity): boolean =>
  !collection && !prototype && !accessors && !parts;

/** A template literal that holds one reference and nothing else is rendered as that reference. */
export function soleOf(value: Value): Value {
  const [only, ...others] = value.kind === "text" ? value.parts.filter((part) => stringOf(part) !== "") : [];
  return only && others.length === 0 ? only : value;
}
