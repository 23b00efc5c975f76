import type { Shape } from "./shape";
import type { Conditions, Entry, ListValue, Member, ObjectValue, Primitive, Ref, Value } from "./types";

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
