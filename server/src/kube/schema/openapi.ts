import * as v from "valibot";
import { type Gvk, gvkName } from "../gvk";
import type { Schema } from "./schema";

/** A schema as the API server publishes it. Keywords that linking does not look at pass through. */
export interface RawSchema {
  readonly $ref?: string;
  description?: string;
  readonly allOf?: readonly RawSchema[];
  readonly oneOf?: readonly RawSchema[];
  readonly anyOf?: readonly RawSchema[];
  readonly not?: RawSchema;
  readonly items?: RawSchema;
  readonly properties?: Readonly<Record<string, RawSchema>>;
  readonly additionalProperties?: RawSchema | boolean;
  readonly "x-kubernetes-group-version-kind"?: readonly Gvk[];
}

/** The `components.schemas` of an OpenAPI v3 document. */
export type Definitions = Readonly<Record<string, RawSchema>>;

const nested: v.GenericSchema = v.lazy(() => SchemaShape);
const SchemaShape = v.partial(
  v.object({
    $ref: v.string(),
    allOf: v.array(nested),
    oneOf: v.array(nested),
    anyOf: v.array(nested),
    not: nested,
    items: nested,
    properties: v.record(v.string(), nested),
    additionalProperties: v.union([v.boolean(), nested]),
    required: v.array(v.string()),
    enum: v.array(v.unknown()),
    "x-kubernetes-group-version-kind": v.array(v.object({ kind: v.string() })),
  }),
);

/** Whether data from a server or a file is safe to link. */
export const isDefinitions = (value: unknown): value is Definitions => v.is(v.record(v.string(), nested), value);

type Linked = { -readonly [Key in keyof Schema]: Schema[Key] };

const REFERENCE_PREFIX = "#/components/schemas/";

/** Links definitions into schemas, each on first use. */
export class OpenApi {
  private readonly linked = new Map<RawSchema, Linked>();
  private readonly linkedProperties = new Map<Definitions, Record<string, Schema>>();
  private readonly kinds = new Map<string, RawSchema>();

  constructor(private readonly definitions: Definitions) {
    for (const definition of Object.values(definitions)) {
      for (const gvk of definition["x-kubernetes-group-version-kind"] ?? []) this.kinds.set(gvkName(gvk), definition);
    }
  }

  has(gvk: Gvk): boolean {
    return this.kinds.has(gvkName(gvk));
  }

  kind(gvk: Gvk): Schema | undefined {
    const definition = this.kinds.get(gvkName(gvk));
    return definition && this.link(definition);
  }

  /** A name that the document lacks gives the schema that allows anything. */
  definition(name: string): Schema {
    return this.link(this.lookUp(name));
  }

  /** The definitions that `kinds` lead to, sorted by name. */
  definitionsOf(kinds: readonly Gvk[]): Definitions {
    const reached = new Set(kinds.map((kind) => this.kinds.get(gvkName(kind))));
    for (const raw of reached) {
      if (!raw) continue;
      const { $ref, items, not, allOf = [], oneOf = [], anyOf = [], properties = {}, additionalProperties } = raw;
      if ($ref) reached.add(this.lookUp($ref.slice(REFERENCE_PREFIX.length)));
      for (const child of [
        items,
        not,
        additionalProperties,
        ...allOf,
        ...oneOf,
        ...anyOf,
        ...Object.values(properties),
      ]) {
        if (typeof child === "object") reached.add(child);
      }
    }
    const entries = Object.entries(this.definitions).filter(([, definition]) => reached.has(definition));
    return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
  }

  /** Adds descriptions, by definition and then by property (`""` for its own), also to schemas already handed out. */
  describe(descriptions: Readonly<Record<string, Readonly<Record<string, string>>>>): void {
    for (const [name, texts] of Object.entries(descriptions)) {
      const definition = this.lookUp(name);
      for (const [property, text] of Object.entries(texts)) {
        const raw = property ? definition.properties?.[property] : definition;
        if (raw) raw.description = text;
      }
    }
    for (const [raw, schema] of this.linked) schema.description = this.resolve(raw).description;
  }

  private lookUp(name: string): RawSchema {
    return (Object.hasOwn(this.definitions, name) && this.definitions[name]) || {};
  }

  /** OpenAPI ignores the siblings of `$ref`, so the server wraps it in `allOf` to give a field its own description. */
  private resolve(raw: RawSchema, followed: readonly string[] = []): RawSchema {
    const reference = raw.$ref ?? (raw.allOf?.length === 1 ? raw.allOf[0]?.$ref : undefined);
    if (reference === undefined) return raw;
    const { $ref, allOf, ...siblings } = raw;
    if (followed.includes(reference)) return siblings;
    const target = this.lookUp(reference.slice(REFERENCE_PREFIX.length));
    return { ...this.resolve(target, [...followed, reference]), ...siblings };
  }

  private link(raw: RawSchema): Schema {
    const known = this.linked.get(raw);
    if (known) return known;
    const { properties, additionalProperties, items, not, allOf, oneOf, anyOf, ...keywords } = this.resolve(raw);
    const schema: Linked = keywords;
    // Recorded before its children, which may lead back to it.
    this.linked.set(raw, schema);
    if (properties) schema.properties = this.linkProperties(properties);
    if (additionalProperties !== undefined) {
      schema.additionalProperties =
        typeof additionalProperties === "boolean" ? additionalProperties : this.link(additionalProperties);
    }
    if (items) schema.items = this.link(items);
    if (not) schema.not = this.link(not);
    if (allOf) schema.allOf = allOf.map((part) => this.link(part));
    if (oneOf) schema.oneOf = oneOf.map((choice) => this.link(choice));
    if (anyOf) schema.anyOf = anyOf.map((choice) => this.link(choice));
    return schema;
  }

  private linkProperties(raw: Definitions): Record<string, Schema> {
    const known = this.linkedProperties.get(raw);
    if (known) return known;
    // Copied first, so that a property named `__proto__` is already an own one when it is assigned.
    const properties: Record<string, Schema> = { ...raw };
    this.linkedProperties.set(raw, properties);
    for (const [name, property] of Object.entries(raw)) properties[name] = this.link(property);
    return properties;
  }
}
