import { isDeepStrictEqual } from "node:util";
import { propertyName } from "../../cel/property-names";
import type { Type } from "../../cel/types";
import type { KindDefinition } from "../../kube/schema/catalog";
import { asResource } from "../../kube/schema/crd";
import { propertyOf, type Schema, UNKNOWN_SCHEMA } from "../../kube/schema/schema";
import { entriesOf, type Node, nodeAt } from "../../yaml/tree";
import { pluralOf } from "./plural";
import type { TypedRgd } from "./typed-rgd";

export const BUILT_IN_CONDITIONS = ["InstanceManaged", "GraphResolved", "ResourcesReady", "Ready"];
export const INSTANCE_STATES = ["ACTIVE", "IN_PROGRESS", "FAILED", "DELETING", "ERROR"];

const TEXT: Schema = { type: "string" };
export const ANY: Schema = { "x-kubernetes-preserve-unknown-fields": true };
const CONDITIONS: Schema = {
  type: "array",
  items: {
    type: "object",
    properties: {
      type: TEXT,
      status: TEXT,
      reason: TEXT,
      message: TEXT,
      lastTransitionTime: TEXT,
      observedGeneration: { type: "integer" },
    },
  },
};

const definers = new WeakMap<KindDefinition, { readonly rgd: TypedRgd; readonly path: string }>();

/** The RGD of the workspace that a kind comes from, if it does. */
export const definerOf = (definition: KindDefinition | undefined) => definition && definers.get(definition);

/** The kind that an RGD adds to a cluster. Its status is typed only when something reads it. */
export function instanceKind(rgd: TypedRgd, path: string): KindDefinition | undefined {
  const { gvk, namespaced, schema: node } = rgd.source;
  if (!gvk) return undefined;
  const schema = asResource({ type: "object", properties: { spec: rgd.simpleSchema.spec } });
  let status: Schema | undefined;
  Object.defineProperty(schema.properties, "status", {
    enumerable: true,
    get() {
      if (!status) {
        // RGDs may use each other's kinds, and so come back here before the status is known.
        status = UNKNOWN_SCHEMA;
        status = statusSchema(rgd);
      }
      return status;
    },
  });
  const keyOf = (part: Schema) => rgd.simpleSchema.declarations.get(part)?.entry.key;
  const kind = nodeAt(node, "kind");
  const place = kind && rgd.source.placeOf(kind, path);
  const definition: KindDefinition = {
    gvk,
    plural: pluralOf(gvk.kind),
    namespaced,
    schema,
    origin: { source: "rgd", path, range: place?.path === path ? place.range : undefined, keyOf },
  };
  definers.set(definition, { rgd, path });
  return definition;
}

/** `leaf` gives the schema of one field from the type of its expression. */
export function statusSchema(rgd: TypedRgd, leaf = (type: Type) => schemaOfType(type, 0)): Schema {
  const fields = new Map(rgd.source.statusFields.map((field) => [field.scalar as Node, field]));
  const infer = (node: Node | undefined): Schema => {
    if (node?.kind === "list")
      return { type: "array", items: node.items.length > 0 ? node.items.map(infer).reduce(merged) : UNKNOWN_SCHEMA };
    if (node?.kind === "map") {
      const properties = Object.fromEntries(entriesOf(node).map(({ name, value }) => [name, infer(value)]));
      return { type: "object", properties, incomplete: node.damaged };
    }
    const field = node && fields.get(node);
    const type = field && rgd.valueOf(field);
    return type ? leaf(type) : UNKNOWN_SCHEMA;
  };
  const written = infer(nodeAt(rgd.source.schema, "status"));
  const own = rgd.release.customConditions ? { conditions: CONDITIONS } : {};
  return { type: "object", properties: { state: TEXT, conditions: CONDITIONS, ...written.properties, ...own } };
}

/** The items of a list share one schema. Where they differ in type, kro keeps any one of them. */
function merged(a: Schema, b: Schema): Schema {
  if (!a.properties || !b.properties) return isDeepStrictEqual(a, b) ? a : UNKNOWN_SCHEMA;
  const fields = Object.entries(b.properties).map(([name, field]) => [
    name,
    merged(propertyOf(a, name) ?? field, field),
  ]);
  return {
    ...a,
    properties: { ...a.properties, ...Object.fromEntries(fields) },
    incomplete: a.incomplete || b.incomplete,
  };
}

export const SCALARS: Partial<Record<Type["kind"], Schema>> = {
  string: TEXT,
  bool: { type: "boolean" },
  int: { type: "integer" },
  uint: { type: "integer" },
  double: { type: "number" },
  bytes: { type: "string", format: "byte" },
  timestamp: { type: "string", format: "date-time" },
  unknown: UNKNOWN_SCHEMA,
};

// Bounds the copying of a recursive schema.
const DEEPEST = 12;

function schemaOfType(type: Type, depth: number): Schema {
  if (depth > DEEPEST) return UNKNOWN_SCHEMA;
  const inner = (each: Type | undefined) => (each ? schemaOfType(each, depth + 1) : UNKNOWN_SCHEMA);
  if (type.kind === "list") return { type: "array", items: inner(type.element) };
  if (type.kind === "map") return { type: "object", additionalProperties: inner(type.value) };
  if (type.kind !== "struct") return SCALARS[type.kind] ?? ANY;
  const properties = Object.fromEntries(type.fieldNames().map((name) => [propertyName(name), inner(type.field(name))]));
  return { type: "object", properties };
}
