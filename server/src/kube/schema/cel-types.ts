import { celName, isCelKeyword, propertyName } from "../../cel/property-names";
import * as cel from "../../cel/types";
import { memo, memoText } from "../../text/memo";
import { preservesUnknown, propertyOf, type Schema } from "./schema";

/** kro lets any field of a free-form object be read; the API server's own CEL lets none. */
export type Dialect = "kro" | "api-server";

/** A struct is named for the path that leads to it, so two structs of one shape are still two types, as in kro. */
export class SchemaStruct implements cel.StructType {
  readonly kind = "struct";
  readonly open: boolean;
  private readonly fields = new Map<string, cel.Type | undefined>();
  private names: string[] | undefined;

  constructor(
    readonly schema: Schema,
    readonly name: string,
    private readonly dialect: Dialect,
  ) {
    this.open = dialect === "kro" && preservesUnknown(schema);
  }

  field(name: string): cel.Type | undefined {
    if (!this.fields.has(name)) {
      const property = this.property(name);
      const absent = this.schema.incomplete ? cel.UNKNOWN : undefined;
      this.fields.set(name, property ? celType(property, `${this.name}.${propertyName(name)}`, this.dialect) : absent);
    }
    return this.fields.get(name);
  }

  /** Present even for a property that CEL cannot read for want of a type. */
  property(name: string): Schema | undefined {
    const property = propertyName(name);
    return isCelKeyword(property) || celName(property) === name ? propertyOf(this.schema, property) : undefined;
  }

  fieldNames(): string[] {
    this.names ??= Object.keys(this.schema.properties ?? {})
      .flatMap((property) => celName(property) ?? [])
      .filter((name) => this.field(name));
    return this.names;
  }
}

const objectTypes = memo((schema: Schema) => memoText(10_000, (name) => celType(schema, name) ?? cel.UNKNOWN));

/** The type of a whole object. It is the same value after an edit, so what reads it need not be checked again. */
export const objectTypeOf = (schema: Schema, name: string): cel.Type => objectTypes(schema)(name);

const FORMATS = new Map([
  ["byte", cel.BYTES],
  ["duration", cel.DURATION],
  ["date", cel.TIMESTAMP],
  ["date-time", cel.TIMESTAMP],
]);

/** Nothing for a schema with no `type`, such as a quantity: Kubernetes hides those from CEL. */
export function celType(schema: Schema, name: string, dialect: Dialect = "kro"): cel.Type | undefined {
  if (schema["x-kubernetes-int-or-string"] || schema.format === "int-or-string") return cel.DYN;
  switch (schema.type) {
    case "string":
      return FORMATS.get(schema.format ?? "") ?? cel.STRING;
    case "boolean":
      return cel.BOOL;
    case "integer":
      return cel.INT;
    case "number":
      return cel.DOUBLE;
    case "array": {
      const element = schema.items && celType(schema.items, `${name}[]`, dialect);
      const listType = schema["x-kubernetes-list-type"];
      const uniqueBy = listType === "set" ? [] : listType === "map" ? schema["x-kubernetes-list-map-keys"] : undefined;
      return element && { kind: "list", element, uniqueBy };
    }
    case "object":
      if (typeof schema.additionalProperties !== "object") return new SchemaStruct(schema, name, dialect);
      return cel.mapOf(cel.STRING, celType(schema.additionalProperties, `${name}[]`, dialect) ?? cel.DYN);
    default:
      return schema.incomplete ? cel.UNKNOWN : undefined;
  }
}
