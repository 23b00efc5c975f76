import { fail, spend } from "./failure";

/** A `bigint` is an int, a `number` a double, and a `Uint8Array` bytes. */
export type Value = null | boolean | bigint | number | string | Uint8Array | List | CelMap | Optional | Boxed;

export type List = readonly Value[];

/** A value with no JavaScript counterpart. Two are equal when their type names and identities are. */
export abstract class Boxed {
  abstract readonly typeName: string;
  abstract readonly identity: string | bigint;

  /** Of a value that has fields without being a map. */
  field?(name: string): Value;

  /** Where this is false, `==` fails and `!=` is true. */
  comparesWith?(other: Value): boolean;
}

export class Uint extends Boxed {
  readonly typeName = "uint";

  constructor(readonly value: bigint) {
    super();
  }

  get identity(): bigint {
    return this.value;
  }

  override toString(): string {
    return String(this.value);
  }
}

export class Duration extends Boxed {
  readonly typeName = "google.protobuf.Duration";

  constructor(readonly nanos: bigint) {
    super();
  }

  get identity(): bigint {
    return this.nanos;
  }
}

export class Timestamp extends Boxed {
  readonly typeName = "google.protobuf.Timestamp";

  constructor(
    readonly nanos: bigint,
    /** Minutes east of UTC. Only `string()` shows it. */
    readonly offset = 0,
  ) {
    super();
  }

  get identity(): bigint {
    return this.nanos;
  }
}

export class TypeValue extends Boxed {
  readonly typeName = "type";

  constructor(readonly identity: string) {
    super();
  }
}

export class Optional {
  constructor(readonly value: Value | undefined) {}
}

/** Go visits a map in no fixed order. Ours is the order of insertion, so that results are repeatable. */
export abstract class CelMap {
  abstract get size(): number;
  abstract get(key: Value): Value | undefined;
  abstract entries(): Iterable<readonly [Value, Value]>;

  has(key: Value): boolean {
    return this.get(key) !== undefined;
  }
}

export class EntryMap extends CelMap {
  readonly #entries = new Map<Value, readonly [Value, Value]>();

  constructor(entries: Iterable<readonly [Value, Value]> = []) {
    super();
    for (const [key, value] of entries) this.set(key, value);
  }

  get size(): number {
    return this.#entries.size;
  }

  get(key: Value): Value | undefined {
    return this.#entries.get(slot(key))?.[1];
  }

  entries(): Iterable<readonly [Value, Value]> {
    return this.#entries.values();
  }

  set(key: Value, value: Value): void {
    spend(1);
    if (key instanceof Uint8Array) fail("Bytes cannot be the key of a map.");
    this.#entries.set(slot(key), [key, value]);
  }

  delete(key: Value): void {
    this.#entries.delete(slot(key));
  }
}

/** `1`, `1u` and `1.0` find the same entry. */
const slot = (key: Value): Value => wholeNumber(key) ?? key;

export function wholeNumber(value: Value): bigint | undefined {
  if (typeof value === "bigint") return value;
  if (value instanceof Uint) return value.value;
  return typeof value === "number" && Number.isInteger(value) ? BigInt(value) : undefined;
}

/** The lists that are Kubernetes sets or map lists, with their keys as `ListType.uniqueBy` gives them. */
export const uniqueLists = new WeakMap<List, readonly string[]>();

export const isBool = (value: Value) => typeof value === "boolean";
export const isInt = (value: Value) => typeof value === "bigint";
export const isDouble = (value: Value) => typeof value === "number";
export const isString = (value: Value) => typeof value === "string";
export const isBytes = (value: Value) => value instanceof Uint8Array;
export const isList = (value: Value): value is List => Array.isArray(value);
export const isMap = (value: Value) => value instanceof CelMap;
export const isUint = (value: Value) => value instanceof Uint;
export const isDuration = (value: Value) => value instanceof Duration;
export const isTimestamp = (value: Value) => value instanceof Timestamp;
export const isOptional = (value: Value) => value instanceof Optional;
export const isAny = (_: Value): _ is Value => true;

export function typeName(value: Value): string {
  if (value === null) return "null_type";
  if (isBool(value)) return "bool";
  if (isInt(value)) return "int";
  if (isDouble(value)) return "double";
  if (isString(value)) return "string";
  if (isBytes(value)) return "bytes";
  if (isList(value)) return "list";
  if (isMap(value)) return "map";
  return isOptional(value) ? "optional_type" : value.typeName;
}
