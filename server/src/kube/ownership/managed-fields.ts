import * as v from "valibot";

export type Fields = Readonly<Record<string, unknown>>;

export const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);

/** Keys come from users, so `constructor` must not find `Object`'s. */
export const fieldOf = (value: unknown, ...names: string[]): unknown =>
  names.reduce((owner, name) => (isFields(owner) && Object.hasOwn(owner, name) ? owner[name] : undefined), value);

/** Equal for equal values, whatever the order of their keys. */
export const canonical = (value: unknown): string =>
  JSON.stringify(value, (_, part: unknown) =>
    isFields(part) ? Object.fromEntries(Object.entries(part).sort(([a], [b]) => (a < b ? -1 : 1))) : part,
  );

/** The manager under which kro applies a graph's objects. */
export const KRO_MANAGER = "kro.run/applyset";

/** Each Graph has one for its templates, and one for each patch. */
const GRAPH_MANAGERS = "kro-graphengine.";

export interface Manager {
  readonly name: string;
  /** Such as `scale`. */
  readonly subresource?: string;
  /** A server-side apply owns only what it sent. Any other write also owns the defaults that came with it. */
  readonly applies: boolean;
}

/** By `f:name`, `k:keys`, `v:value` or `.`, with the JSON made canonical. */
type FieldSet = ReadonlyMap<string, FieldSet>;

function fieldSetOf(fieldsV1: unknown): FieldSet {
  const entries = Object.entries(isFields(fieldsV1) ? fieldsV1 : {});
  const keyOf = (key: string) => (/^[kv]:/.test(key) ? key.slice(0, 2) + canonical(JSON.parse(key.slice(2))) : key);
  return new Map(entries.map(([key, inner]) => [keyOf(key), fieldSetOf(inner)]));
}

const Entries = v.array(
  v.object({
    manager: v.optional(v.string(), "unnamed"),
    operation: v.optional(v.string()),
    subresource: v.optional(v.string()),
    fieldsV1: v.optional(v.unknown()),
  }),
);

/** Who owns what at one place in an object. */
export class Owners {
  private constructor(private readonly sets: readonly { readonly manager: Manager; readonly fields: FieldSet }[]) {}

  /** At the root of a live object. Status writers are left out. */
  static of(object: unknown): Owners {
    const entries = v.parse(v.fallback(Entries, []), fieldOf(object, "metadata", "managedFields"));
    return new Owners(
      entries
        .filter(({ subresource }) => subresource !== "status")
        .map(({ manager: name, operation, subresource, fieldsV1 }) => ({
          manager: { name, subresource, applies: operation === "Apply" },
          fields: fieldSetOf(fieldsV1),
        })),
    );
  }

  field(name: string): Owners {
    return this.under(`f:${name}`);
  }

  /** An item of a list with keys. */
  item(keys: Fields): Owners {
    return this.under(`k:${canonical(keys)}`);
  }

  /** A value of a set. */
  member(value: unknown): Owners {
    return this.under(`v:${canonical(value)}`);
  }

  /** Whoever owns something in the field `alias` then owns it in `name` too. */
  aliasing(alias: string, name: string): Owners {
    const moved = this.field(alias).sets.map(({ manager, fields }) => ({
      manager,
      fields: new Map([[`f:${name}`, fields]]),
    }));
    return new Owners([...this.sets, ...moved]);
  }

  /** All who own this, or anything in it. */
  get managers(): Manager[] {
    return this.sets.map(({ manager }) => manager);
  }

  /** Whether someone other than kro made this whole value, and did not just set fields in it. */
  get madeByAnother(): boolean {
    return this.sets.some(({ manager, fields }) => isForeign(manager) && fields.has("."));
  }

  get includeKro(): boolean {
    return this.managers.some(({ name }) => name === KRO_MANAGER || name.startsWith(`${GRAPH_MANAGERS}tmpl.`));
  }

  private under(key: string): Owners {
    return new Owners(
      this.sets.flatMap(({ manager, fields }) => {
        const inner = fields.get(key);
        return inner ? { manager, fields: inner } : [];
      }),
    );
  }
}

/** kro has further managers, for an object that is itself an instance. */
export const isForeign = ({ name }: Manager): boolean =>
  name !== "kro" && !name.startsWith("kro.run/") && !name.startsWith(GRAPH_MANAGERS);

const CONTROL_PLANE = new Set([
  "kube-apiserver",
  "kube-controller-manager",
  "kube-scheduler",
  "kubelet",
  "clusterrole-aggregation-controller",
  "k3s",
]);

/** An autoscaler also runs in the controller manager, but what it scales is someone's choice. */
export const isControlPlane = ({ name, subresource }: Manager): boolean =>
  CONTROL_PLANE.has(name) && subresource !== "scale";
