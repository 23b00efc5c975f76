/** An OpenAPI v3 schema with its references resolved. Schemas are shared between kinds, and may be cyclic. */
export interface Schema {
  /** Ours, not OpenAPI's: part of it could not be worked out, so nothing is said of what it seems to lack. */
  readonly incomplete?: boolean;
  readonly type?: string;
  readonly format?: string;
  readonly description?: string;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly additionalProperties?: Schema | boolean;
  readonly items?: Schema;
  readonly required?: readonly string[];
  readonly enum?: readonly unknown[];
  readonly default?: unknown;
  readonly nullable?: boolean;
  readonly allOf?: readonly Schema[];
  readonly oneOf?: readonly Schema[];
  readonly anyOf?: readonly Schema[];
  readonly not?: Schema;
  readonly minimum?: number;
  readonly maximum?: number;
  readonly exclusiveMinimum?: boolean;
  readonly exclusiveMaximum?: boolean;
  readonly multipleOf?: number;
  readonly minLength?: number;
  readonly maxLength?: number;
  readonly pattern?: string;
  /** Ours, not OpenAPI's: a `pattern` that we wrote, and so can run without loading RE2. */
  readonly matcher?: RegExp;
  readonly minItems?: number;
  readonly maxItems?: number;
  readonly minProperties?: number;
  readonly maxProperties?: number;
  readonly "x-kubernetes-preserve-unknown-fields"?: boolean;
  readonly "x-kubernetes-int-or-string"?: boolean;
  readonly "x-kubernetes-embedded-resource"?: boolean;
  readonly "x-kubernetes-list-type"?: string;
  readonly "x-kubernetes-list-map-keys"?: readonly string[];
  readonly "x-kubernetes-map-type"?: string;
  readonly "x-kubernetes-validations"?: readonly {
    readonly rule: string;
    readonly message?: string;
    readonly optionalOldSelf?: boolean;
  }[];
}

export const UNKNOWN_SCHEMA: Schema = { incomplete: true };

export const preservesUnknown = (schema: Schema): boolean => schema["x-kubernetes-preserve-unknown-fields"] === true;

/** A declared property. Names come from users, so `constructor` must not find `Object`'s. */
export function propertyOf(schema: Schema, name: string): Schema | undefined {
  return schema.properties && Object.hasOwn(schema.properties, name) ? schema.properties[name] : undefined;
}

/** The schema of the value under `key`, declared by name or through `additionalProperties`. */
export function memberOf(schema: Schema, key: string): Schema | undefined {
  const { additionalProperties } = schema;
  return propertyOf(schema, key) ?? (typeof additionalProperties === "object" ? additionalProperties : undefined);
}

export const schemaAt = (root: Schema | undefined, path: readonly (string | number)[]): Schema | undefined =>
  path.reduce((schema, step) => schema && (typeof step === "number" ? schema.items : memberOf(schema, step)), root);
