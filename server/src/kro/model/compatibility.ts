import { propertyOf, type Schema } from "../../kube/schema/schema";
import { code, series } from "../../text/words";
import type { Release } from "../releases";

export interface BreakingChange {
  /** Property names from the root. The items of a list add no step. */
  readonly path: readonly string[];
  /** The new schemas along the way, the changed one last. */
  readonly schemas: readonly Schema[];
  /** The SimpleSchema marker that brought it about, if one did. */
  readonly marker?: string;
  /** The rest of a sentence whose subject is the field. */
  readonly message: string;
}

type Edit = Pick<BreakingChange, "marker" | "message">;

/**
 * The edits that kro refuses to make to an existing CRD (pkg/graph/crd/compat). Like kro, it looks neither at a
 * map's values nor at `validation` rules, and lets a field gain its first `enum`.
 */
export function breakingChanges(before: Schema, after: Schema, release: Release): BreakingChange[] {
  const changes: BreakingChange[] = [];
  // A custom type that is used in many places is compared once.
  const compared = new Map<Schema, Set<Schema>>();
  const compare = (old: Schema, now: Schema, path: readonly string[], above: readonly Schema[]): void => {
    const partners = compared.get(now) ?? new Set();
    if (isUnknown(old) || isUnknown(now) || partners.has(old)) return;
    compared.set(now, partners.add(old));
    const schemas = [...above, now];
    if (old.type !== now.type) {
      changes.push({ path, schemas, message: `changes type from ${typeName(old)} to ${typeName(now)}` });
      return;
    }
    for (const edit of ownEdits(old, now, release)) changes.push({ path, schemas, ...edit });
    for (const [name, property] of Object.entries(now.properties ?? {})) {
      const message = requirementEdit(old, now, name, release);
      if (message)
        changes.push({ path: [...path, name], schemas: [...schemas, property], marker: "required", message });
      const earlier = propertyOf(old, name);
      if (earlier) compare(earlier, property, [...path, name], schemas);
    }
    if (old.items && now.items) compare(old.items, now.items, path, schemas);
  };
  compare(before, after, [], []);
  return changes;
}

const isUnknown = (schema: Schema): boolean => schema.incomplete === true && schema.type === undefined;

const typeName = ({ type }: Schema): string => (type ? code(type) : "free-form");

const LOWER_BOUNDS = ["minimum", "minLength", "minItems"] as const;
const UPPER_BOUNDS = ["maximum", "maxLength", "maxItems"] as const;

function* ownEdits(old: Schema, now: Schema, release: Release): Generator<Edit> {
  const removed = now.incomplete ? [] : Object.keys(old.properties ?? {}).filter((name) => !propertyOf(now, name));
  if (removed.length > 0) yield { message: `loses ${series(removed.map(code))}` };
  if (now.pattern && now.pattern !== old.pattern) {
    yield {
      marker: "pattern",
      message: old.pattern ? `changes its pattern from ${code(old.pattern)}` : "gains a pattern",
    };
  }
  const dropped = now.enum ? (old.enum ?? []).filter((value) => !now.enum?.includes(value)) : [];
  if (dropped.length > 0) {
    const values = dropped.map((value) => code(String(value)));
    yield { marker: "enum", message: `no longer allows ${series(values, "or")}` };
  }
  for (const marker of release.refusesTighterBounds ? [...LOWER_BOUNDS, ...UPPER_BOUNDS] : []) {
    const [from, to] = [old[marker], now[marker]];
    if (to === undefined) continue;
    if (from === undefined) yield { marker, message: `gains a ${code(marker)}` };
    else if (marker.startsWith("min") ? to > from : to < from) {
      yield { marker, message: `tightens its ${code(marker)} from ${from} to ${to}` };
    }
  }
}

function requirementEdit(old: Schema, now: Schema, name: string, release: Release): string | undefined {
  if (old.incomplete || !now.required?.includes(name)) return undefined;
  const [earlier, defaulted] = [propertyOf(old, name), propertyOf(now, name)?.default !== undefined];
  if (!earlier) return defaulted ? undefined : "is new and required, and has no default";
  if (!old.required?.includes(name)) return "becomes required";
  const losesDefault = release.refusesLostDefaults && earlier.default !== undefined && !defaulted;
  return losesDefault ? "is required, and loses its default" : undefined;
}
