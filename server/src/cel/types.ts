export type Type = SimpleType | ListType | MapType | OptionalType | StructType | OpaqueType | TypeType | TypeParameter;

/**
 * `dyn` is CEL's own: known to be decided at run time. `unknown` is ours: the type of a mistake, or of something whose
 * schema we lack. It fits everywhere, and nothing derived from it is ever reported.
 */
export interface SimpleType {
  readonly kind:
    | "bool"
    | "int"
    | "uint"
    | "double"
    | "string"
    | "bytes"
    | "null"
    | "duration"
    | "timestamp"
    | "dyn"
    | "unknown";
}

export interface ListType {
  readonly kind: "list";
  readonly element: Type;
  /** Of a Kubernetes map list, its keys; of a set, none. It changes what `+` and `==` do, and never what fits. */
  readonly uniqueBy?: readonly string[];
}

export interface MapType {
  readonly kind: "map";
  readonly key: Type;
  readonly value: Type;
}

export interface OptionalType {
  readonly kind: "optional";
  readonly value: Type;
}

/** Fields are looked up on demand, because schemas are large and may recurse. */
export interface StructType {
  readonly kind: "struct";
  /** Two structs are the same type only when their names are equal. Shown to the author as it is. */
  readonly name: string;
  /** Any undeclared field may be read, and is `dyn`. */
  readonly open: boolean;
  /** A declared field, by the name that CEL text uses. */
  field(name: string): Type | undefined;
  fieldNames(): readonly string[];
}

/** A library's own type, such as a URL or a quantity. */
export interface OpaqueType {
  readonly kind: "opaque";
  readonly name: string;
  readonly parameters?: readonly Type[];
}

export interface TypeType {
  readonly kind: "type";
  readonly of?: Type;
}

export interface TypeParameter {
  readonly kind: "parameter";
  readonly name: string;
}

export const BOOL: Type = { kind: "bool" };
export const INT: Type = { kind: "int" };
export const UINT: Type = { kind: "uint" };
export const DOUBLE: Type = { kind: "double" };
export const STRING: Type = { kind: "string" };
export const BYTES: Type = { kind: "bytes" };
export const NULL: Type = { kind: "null" };
export const DURATION: Type = { kind: "duration" };
export const TIMESTAMP: Type = { kind: "timestamp" };
export const DYN: Type = { kind: "dyn" };
export const UNKNOWN: Type = { kind: "unknown" };

export const listOf = (element: Type): Type => ({ kind: "list", element });
export const mapOf = (key: Type, value: Type): Type => ({ kind: "map", key, value });
export const optionalOf = (value: Type): Type => ({ kind: "optional", value });

/** The types whose values can be sorted. */
export const ORDERED_TYPES: readonly Type[] = [INT, UINT, DOUBLE, BOOL, DURATION, TIMESTAMP, STRING, BYTES];

export interface Overload {
  /** Present on a method. */
  readonly receiver?: Type;
  readonly parameters: readonly { readonly name: string; readonly type: Type }[];
  readonly result: Type;
  /** Orders numbers of two types, which needs the feature `mixedNumbers`. */
  readonly mixedNumbers?: boolean;
}
