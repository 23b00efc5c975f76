import type ts from "typescript";
import type { Fix } from "../text/finding";
import type { Guard, Made, Scope } from "./frame";
import type { FaultKind } from "./model";
import type { Shape } from "./shapes";

/** An operation that went wrong. It travels with its result, and becomes a fault only if that reaches the RGD. */
export interface Slip {
  readonly kind: FaultKind;
  readonly node: ts.Node;
  readonly effect: string;
  readonly refs: readonly Ref[];
  readonly rejected?: boolean;
  readonly fixes?: () => Fix[];
  /** Another place that takes part, with what to say of it. */
  readonly also?: readonly [ts.Node, string];
  /** It is an expression in the composition's own text, which TypeKro turns into CEL if it is part of the status. */
  readonly translated?: boolean;
  /** TypeKro patches it in templates too. */
  readonly patched?: boolean;
}

interface Marks {
  readonly slips?: readonly Slip[];
  /** The references, CEL and unknowns that it was computed from, and no longer holds. */
  readonly from?: readonly Value[];
  /** It was read back through a resource, which answers with what the author wrote. */
  readonly via?: Ref;
  /** It is the answer to whether this reference is truthy or, if `strict`, defined. */
  readonly tests?: { readonly ref: Ref; readonly strict: boolean };
}

export type Primitive = string | number | boolean | null | undefined;

/** TypeKro's proxy for a field of the spec, or of `resource`. */
export interface Ref extends Marks {
  readonly kind: "ref";
  readonly resource?: Made;
  readonly path: readonly string[];
  readonly shape: Shape;
  /** It, or something on the way to it, may be absent. */
  readonly optional: boolean;
  /** `??` or `||` gave it a fallback. */
  readonly defaulted?: boolean;
  /** Where it was read, and then each name that it was bound to. */
  readonly trail: readonly ts.Node[];
}

export interface Entry {
  readonly value: Value;
  /** The expression that gave the value. */
  readonly node: ts.Node;
  readonly key?: ts.Node;
}

/** Shared by every copy of an object or list, because those are mutable. */
export interface Identity {
  /** It may hold more than is known. */
  open: boolean;
  readonly born: readonly Guard[];
}

export type ObjectValue = Marks & { kind: "object"; entries: Map<string, Entry>; identity: Identity };
export type ListValue = Marks & { kind: "list"; items: Entry[]; identity: Identity };
export type Closure = Marks & { kind: "function"; node: ts.FunctionLikeDeclaration; scope: Scope };
/** `parts` are joined as CEL text or, in a `template`, as a string with `${…}` in it. */
export type CelValue = Marks & { kind: "cel"; parts: readonly Value[]; template: boolean };

export interface CompositionValue extends Marks {
  readonly kind: "composition";
  readonly node: ts.CallExpression;
  readonly definition: Value;
  readonly build: Value;
  /** The second function of `toResourceGraph`. */
  readonly buildStatus?: Value;
  readonly options: Value;
}

/** What an expression gives while TypeKro renders. */
export type Value =
  | Ref
  | ObjectValue
  | ListValue
  | Closure
  | CelValue
  | CompositionValue
  | (Marks &
      (
        | { kind: "plain"; value: Primitive; literal?: ts.Node }
        /** If `opaque`, code that was not followed may have told a reference from a plain value. */
        | { kind: "unknown"; opaque?: boolean }
        /** A string with references in it. */
        | { kind: "text"; parts: readonly Value[] }
        | { kind: "either"; options: readonly Value[] }
        | { kind: "pattern"; source: string }
        | { kind: "resource"; resource: Made }
        | { kind: "shape"; shape: Shape }
        | { kind: "module"; path: string }
        /** Something of JavaScript's, arktype's or TypeKro's, by its dotted name. */
        | { kind: "api"; owner: "global" | "arktype" | "typekro"; name: string }
      ));

export const UNKNOWN: Value = { kind: "unknown" };
export const OPAQUE: Value = { kind: "unknown", opaque: true };

export const plain = (value: Primitive): Value => ({ kind: "plain", value });
export const UNDEFINED = plain(undefined);

export const objectOf = (entries: Iterable<[string, Entry]>, born: readonly Guard[], open = false): ObjectValue => ({
  kind: "object",
  entries: new Map(entries),
  identity: { open, born },
});

export const listOf = (items: Entry[], born: readonly Guard[], open = false): ListValue => ({
  kind: "list",
  items,
  identity: { open, born },
});

export const stringOf = (value: Value | undefined): string | undefined =>
  value?.kind === "plain" && typeof value.value === "string" ? value.value : undefined;

export const fieldOf = (value: Value | undefined, key: string): Value | undefined =>
  value?.kind === "object" ? value.entries.get(key)?.value : undefined;

export const isNullish = (value: Value): boolean => value.kind === "plain" && (value.value ?? null) === null;

export const slipsOf = (value: Value): readonly Slip[] => value.slips ?? [];

const MOST_MARKS = 48;

const union = <Item>(...lists: (readonly Item[] | undefined)[]): Item[] =>
  [...new Set(lists.flatMap((list) => list ?? []))].slice(0, MOST_MARKS);

export const withSlips = <Kind extends Value>(value: Kind, slips: readonly Slip[] | undefined): Kind =>
  slips?.length ? { ...value, slips: union(value.slips, slips) } : value;

/** `value` stands in for `other`, and takes over what went wrong in it. */
export const inheriting = (value: Value, other: Value): Value =>
  other.slips?.length ? { ...withSlips(value, other.slips), from: union(value.from, other.from) } : value;

/** `result` was computed from `inputs`. */
export function computed(result: Value, inputs: readonly Value[]): Value {
  const all = inputs.flatMap(contents);
  const slips = union(result.slips, ...all.map((input) => input.slips));
  const from = union(result.from, all.flatMap(sourcesIn));
  return slips.length + from.length > 0 ? { ...result, slips, from } : result;
}

export const sourcesIn = (value: Value): Value[] => [
  ...(value.kind === "ref" || value.kind === "cel" || value.kind === "unknown" ? [value] : []),
  ...(value.via ? [value.via] : []),
  ...(value.from ?? []),
];

function childrenOf(value: Value): readonly Value[] {
  if (value.kind === "object") return [...value.entries.values()].map((entry) => entry.value);
  if (value.kind === "list") return value.items.map((item) => item.value);
  if (value.kind === "either") return value.options;
  return value.kind === "text" || value.kind === "cel" ? value.parts : [];
}

const MOST_CONTENTS = 2000;

/** The value and all that is inside it. */
export function contents(value: Value): Value[] {
  const found = new Set([value]);
  for (const each of found) if (found.size < MOST_CONTENTS) for (const child of childrenOf(each)) found.add(child);
  return [...found];
}

export const isRef = (value: Value): value is Ref => value.kind === "ref";

/** The references that it holds or was computed from. */
export const refsBehind = (value: Value): Ref[] => contents(value).flatMap(sourcesIn).filter(isRef);

/** What code that cannot be followed makes of `inputs`. */
export function unknownFrom(inputs: readonly Value[]): Value {
  const live = (each: Value) => isRef(each) || each.kind === "cel" || (each.kind === "unknown" && each.opaque);
  return inputs.flatMap(contents).some(live) ? OPAQUE : UNKNOWN;
}

export const sameConstant = (a: Value, b: Value): boolean =>
  a === b || (a.kind === "plain" && b.kind === "plain" && a.value === b.value && !a.slips && !b.slips);

const MOST_OPTIONS = 8;

export function either(values: readonly Value[]): Value {
  const all = values.flatMap((value) =>
    value.kind === "either" ? value.options.map((option) => inheriting(option, value)) : value,
  );
  const options = all.filter((value, index) => all.findIndex((other) => sameConstant(value, other)) === index);
  if (options.length > MOST_OPTIONS) return OPAQUE;
  return options.length > 1 ? { kind: "either", options } : (options[0] ?? UNKNOWN);
}

/** Its truthiness while TypeKro renders, if that is known. */
export function truthOf(value: Value): boolean | undefined {
  if (value.kind === "plain") return Boolean(value.value);
  if (value.kind === "unknown" || value.kind === "api") return undefined;
  if (value.kind !== "either") return true;
  const [first, ...others] = value.options.map(truthOf);
  return others.every((each) => each === first) ? first : undefined;
}

/** Joins strings and references, as a template literal does. */
export function interpolate(values: readonly Value[]): Value {
  const parts = values.flatMap((value) => (value.kind === "text" && !value.via && !value.slips ? value.parts : value));
  const constants = parts.flatMap((part) => (part.kind === "plain" ? String(part.value) : []));
  const tooLong =
    parts.length > MOST_CONTENTS || constants.reduce((sum, each) => sum + each.length, 0) > LONGEST_STRING;
  if (tooLong) return OPAQUE;
  const keepsSource = parts.some((part) => part.via || stringOf(part)?.includes("${"));
  if (constants.length < parts.length || keepsSource) return { kind: "text", parts };
  return computed(plain(constants.join("")), parts);
}

const LONGEST_STRING = 200_000;

export const refName = ({ resource, path }: Ref): string =>
  [resource ? (resource.id ?? "resource") : "spec", ...path].join(".").replaceAll(".$item", "[]");
