import type { Path } from "../../yaml/tree";
import { gvkOf } from "../gvk";
import { bundledKubernetes } from "../schema/bundled";
import { comparable } from "../schema/envelope";
import { memberOf, propertyOf, type Schema, UNKNOWN_SCHEMA } from "../schema/schema";
import {
  canonical,
  type Fields,
  fieldOf,
  isControlPlane,
  isFields,
  isForeign,
  type Manager,
  type Owners,
} from "./managed-fields";
import { holdsDefault, isAllocated, isZero, sameScalar } from "./server-values";

/** A field's name, an item of a list by its keys, or a value of a set. */
export type Step = string | { readonly keys: Fields } | { readonly member: unknown };

export interface Difference {
  /** `shared`: the value is as declared, but another manager owns it too, or instead. */
  readonly kind: "changed" | "removed" | "added" | "shared";
  readonly steps: readonly Step[];
  /** Where it is in the declared object; for an addition, the nearest place around it. */
  readonly path: Path;
  readonly declared: unknown;
  readonly live: unknown;
  /** Those other than kro. With none, a change or an addition is what kro itself last applied. */
  readonly managers: readonly Manager[];
}

/** One place in both objects. */
interface Pair extends Omit<Difference, "kind" | "managers"> {
  readonly schema: Schema;
  readonly owners: Owners;
  readonly builtIn: boolean;
  /** Whether the live value is the server's own choice for a field that is left out or sent empty. */
  readonly defaulted?: boolean;
}

/** How a live object differs from what is declared for it, and who made it so. */
export function driftOf(declared: Fields, live: Fields, schema: Schema): Difference[] {
  const { declaredPath, ...root } = comparable(declared, live);
  const { group } = gvkOf(String(live.apiVersion), String(live.kind));
  const builtIn = bundledKubernetes().kinds.some((kind) => kind.group === group);
  const differences = compare({ ...root, schema, builtIn, steps: [], path: [] });
  return differences.map((difference) => ({ ...difference, path: declaredPath(difference.path) }));
}

const isAbsent = (value: unknown): boolean => value === undefined || value === null;

const listOf = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

function differenceAt({ steps, path, declared, live }: Pair, kind: Difference["kind"], managers: readonly Manager[]) {
  return [{ kind, steps, path, declared, live, managers }];
}

function compare(pair: Pair): Difference[] {
  const { declared, live, owners } = pair;
  if (isAbsent(declared)) return isAbsent(live) ? [] : added(pair);
  const parts = partsOf(pair)?.flatMap(compare);
  if (isAbsent(live)) {
    // What was sent empty is not stored, though it stays owned. A list's item always is.
    const isItem = typeof pair.steps.at(-1) === "object";
    const unstored = parts ? parts.length === 0 : isZero(declared) && owners.includeKro;
    return unstored && !isItem ? [] : differenceAt(pair, "removed", []);
  }
  if (parts) return parts;
  const foreign = owners.managers.filter(isForeign);
  if (!holds(pair)) return differenceAt(pair, "changed", foreign);
  const rivals = foreign.filter((manager) => !isControlPlane(manager));
  return rivals.length > 0 ? differenceAt(pair, "shared", rivals) : [];
}

/** What nobody owns is a default. */
function added(pair: Pair): Difference[] {
  const { owners, schema, steps, defaulted } = pair;
  const managers = owners.managers.filter((manager) => isForeign(manager) && !isControlPlane(manager));
  // kro owns a field that it sent as null, but the value is the server's.
  if (managers.length === 0 && (!owners.includeKro || pair.declared === null)) return [];
  const whole = differenceAt(pair, "added", managers);
  if (typeof steps.at(-1) === "object") return whole;
  const parts = partsOf(pair)?.flatMap(compare);
  if (parts)
    return parts.length > 0 && schema.properties && owners.madeByAnother && steps.at(-1) !== "metadata" ? whole : parts;
  const chosen = owners.includeKro || managers.some(({ applies, subresource }) => applies || subresource);
  return defaulted && !chosen ? [] : whole;
}

/** The parts that are owned one by one. Nothing for a scalar, or for an atomic list or map. */
function partsOf(pair: Pair): Pair[] | undefined {
  const values = [pair.declared, pair.live].filter((value) => !isAbsent(value));
  if (values.every(isFields)) return pair.schema["x-kubernetes-map-type"] === "atomic" ? undefined : fieldsOf(pair);
  const keyed = ["map", "set"].includes(pair.schema["x-kubernetes-list-type"] ?? "");
  return keyed && values.every(Array.isArray) ? itemsOf(pair) : undefined;
}

function fieldsOf(pair: Pair): Pair[] {
  const { steps, path, schema, owners, builtIn } = pair;
  const last = steps.at(-1);
  // Whoever writes anything in an item also owns its keys.
  const keys = typeof last === "object" && "keys" in last ? last.keys : {};
  const names = new Set([pair.declared, pair.live].filter(isFields).flatMap(Object.keys));
  return [...names]
    .filter((name) => !Object.hasOwn(keys, name))
    .map((name) => {
      const declared = fieldOf(pair.declared, name);
      const property = propertyOf(schema, name);
      const allocated = builtIn && declared !== undefined && isAllocated(name);
      return {
        steps: [...steps, name],
        path: declared === undefined ? path : [...path, name],
        declared,
        live: fieldOf(pair.live, name),
        schema: memberOf(schema, name) ?? UNKNOWN_SCHEMA,
        owners: owners.field(name),
        builtIn,
        defaulted: property && (allocated || holdsDefault(pair.live, name, property, builtIn)),
      };
    });
}

function itemsOf(pair: Pair): Pair[] {
  const { steps, path, owners, builtIn } = pair;
  const schema = pair.schema.items ?? UNKNOWN_SCHEMA;
  const names = pair.schema["x-kubernetes-list-map-keys"];
  const stepOf = (item: unknown) => (names ? { keys: keysOf(item, names, schema) } : { member: item });
  const unmatched = new Map(listOf(pair.live).map((item) => [canonical(stepOf(item)), item]));
  const pairOf = (declared: unknown, live: unknown, at: Path): Pair => {
    const step = stepOf(declared ?? live);
    const inner = step.keys ? owners.item(step.keys) : owners.member(step.member);
    return { steps: [...steps, step], path: at, declared, live, schema, owners: inner, builtIn };
  };
  const matched = listOf(pair.declared).map((item, index) =>
    pairOf(item, unmatched.get(canonical(stepOf(item))), [...path, index]),
  );
  for (const { declared } of matched) unmatched.delete(canonical(stepOf(declared)));
  return [...matched, ...[...unmatched.values()].map((item) => pairOf(undefined, item, path))];
}

/** A key that is left out, or sent empty, has its default, as a port has TCP. */
function keysOf(item: unknown, names: readonly string[], schema: Schema): Fields {
  const entries = names.map((name) => {
    const written = fieldOf(item, name);
    return [name, isAbsent(written) || written === "" ? (propertyOf(schema, name)?.default ?? written) : written];
  });
  return Object.fromEntries(entries.filter(([, value]) => !isAbsent(value)));
}

/** Whether a value that is owned as one is what was declared, once the server has stored it. */
function holds(pair: Pair): boolean {
  const { declared, live, schema, owners, builtIn, defaulted } = pair;
  if (isAbsent(live)) return isZero(declared);
  if (isAbsent(declared)) return defaulted === true || isZero(live);
  if (Array.isArray(declared) && Array.isArray(live)) {
    const item = (index: number) => ({ declared: declared[index], live: live[index], schema: schema.items ?? {} });
    return declared.length === live.length && declared.every((_, at) => holds({ ...pair, ...item(at) }));
  }
  if (isFields(declared) && isFields(live)) {
    // While kro owns the value, whatever else its structures hold came from the server.
    const fromServer = (part: Pair) => owners.includeKro && schema.properties && isAbsent(part.declared);
    return fieldsOf(pair).every((part) => fromServer(part) || holds({ ...part, owners }));
  }
  const filledIn = builtIn && defaulted && isZero(declared) && owners.includeKro && pair.steps.at(-1) !== "replicas";
  return filledIn || sameScalar(declared, live, schema);
}
