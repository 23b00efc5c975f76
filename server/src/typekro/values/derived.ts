import type { Fault, Ref, Value } from "./types";
import { contents, isRef, MOST_CONTENTS, OPAQUE, plain, sameConstant, stringOf, UNKNOWN } from "./values";

// Values that are made from others, and carry their faults and sources on.

export const faultsOf = (value: Value): readonly Fault[] => value.faults ?? [];

const MOST_SOURCES = 48;

const union = <Item>(...lists: (readonly Item[] | undefined)[]): Item[] =>
  [...new Set(lists.flatMap((list) => list ?? []))].slice(0, MOST_SOURCES);

export const withFaults = <Kind extends Value>(value: Kind, faults: readonly Fault[] | undefined): Kind =>
  faults?.length ? { ...value, faults: union(value.faults, faults) } : value;

/** `value` stands in for `other`, and takes over what went wrong in it. */
export const inheriting = (value: Value, other: Value): Value =>
  other.faults?.length ? { ...withFaults(value, other.faults), from: union(value.from, other.from) } : value;

/** `result` was computed from `inputs`. */
export function computed(result: Value, inputs: readonly Value[]): Value {
  const all = inputs.flatMap(contents);
  const faults = union(result.faults, ...all.map((input) => input.faults));
  const from = union(result.from, all.flatMap(sourcesIn));
  return faults.length + from.length > 0 ? { ...result, faults, from } : result;
}

export const sourcesIn = (value: Value): Value[] => [
  ...(value.kind === "ref" || value.kind === "cel" || value.kind === "unknown" ? [value] : []),
  ...(value.via ? [value.via] : []),
  ...(value.from ?? []),
];

/** The references that it holds or was computed from. */
export const refsBehind = (value: Value): Ref[] => contents(value).flatMap(sourcesIn).filter(isRef);

/** What code that cannot be followed makes of `inputs`. */
export function unknownFrom(inputs: readonly Value[]): Value {
  const live = (each: Value) => isRef(each) || each.kind === "cel" || (each.kind === "unknown" && each.opaque);
  return inputs.flatMap(contents).some(live) ? OPAQUE : UNKNOWN;
}

const MOST_OPTIONS = 8;

export function either(values: readonly Value[]): Value {
  const all = values.flatMap((value) =>
    value.kind === "either" ? value.options.map((option) => inheriting(option, value)) : value,
  );
  const options = all.filter((value, index) => all.findIndex((other) => sameConstant(value, other)) === index);
  if (options.length > MOST_OPTIONS) return OPAQUE;
  return options.length > 1 ? { kind: "either", options } : (options[0] ?? UNKNOWN);
}

const LONGEST_STRING = 200_000;

/** Joins strings and references, as a template literal does. */
export function interpolate(values: readonly Value[]): Value {
  const parts = values.flatMap((value) => (value.kind === "text" && !value.via && !value.faults ? value.parts : value));
  const constants = parts.flatMap((part) => (part.kind === "plain" ? String(part.value) : []));
  const tooLong =
    parts.length > MOST_CONTENTS || constants.reduce((sum, each) => sum + each.length, 0) > LONGEST_STRING;
  if (tooLong) return OPAQUE;
  const keepsSource = parts.some((part) => part.via || stringOf(part)?.includes("${"));
  if (constants.length < parts.length || keepsSource) return { kind: "text", parts };
  return computed(plain(constants.join("")), parts);
}
