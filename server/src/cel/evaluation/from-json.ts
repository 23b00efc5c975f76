import { celName, isCelKeyword, propertyName } from "../property-names";
import { DYN, type Type } from "../types";
import { readDuration, readTimestamp } from "./conversions";
import { spend } from "./failure";
import { MORE_KEY, Pending, Unpredictable } from "./pending";
import { readBase64 } from "./strings";
import { CelMap, uniqueLists, type Value } from "./values";

/**
 * Reads parsed JSON or YAML as kro reads an object, lazily. The type turns text into timestamps, durations and bytes,
 * and whole numbers into doubles. Where it says nothing, or the data does not fit it, a whole number is an int, as
 * Kubernetes decodes it. An integer beyond 2^53 is exact only if it is given as a `bigint`.
 */
export function fromJson(json: unknown, type: Type = DYN): Value {
  spend(1);
  switch (typeof json) {
    case "boolean":
      return json;
    case "string":
      return formatted(json, type) ?? json;
    case "number":
    case "bigint": {
      const whole = Number.isInteger(Number(json)) && BigInt.asIntN(64, BigInt(json)) === BigInt(json);
      return whole && type.kind !== "double" ? BigInt(json) : Number(json);
    }
    default:
      if (json instanceof Pending) throw new Unpredictable();
      if (Array.isArray(json)) return readList(json, type);
      return json && typeof json === "object" ? new JsonMap(json, type) : null;
  }
}

function formatted(text: string, { kind }: Type): Value | undefined {
  if (kind === "timestamp") return readTimestamp(text) ?? readTimestamp(`${text}T00:00:00Z`);
  if (kind === "duration") return readDuration(text);
  return kind === "bytes" ? readBase64(text.replaceAll("-", "+").replaceAll("_", "/")) : undefined;
}

function readList(json: readonly unknown[], type: Type): Value {
  const list = json.map((element) => fromJson(element, type.kind === "list" ? type.element : DYN));
  if (type.kind === "list" && type.uniqueBy) uniqueLists.set(list, type.uniqueBy);
  return list;
}

/** A JSON object. It keeps its source, because kro hands an untouched object on as it was written. */
export class JsonMap extends CelMap {
  /** In an object with declared properties, names are escaped and null counts as absent. */
  readonly #declared: boolean;

  constructor(
    readonly source: object,
    private readonly type: Type,
  ) {
    super();
    this.#declared = type.kind === "struct" && type.fieldNames().length > 0;
  }

  #requireWhole(): void {
    if (Reflect.get(this.source, MORE_KEY) instanceof Pending) throw new Unpredictable();
  }

  get size(): number {
    this.#requireWhole();
    const { length } = Object.keys(this.source);
    spend(length);
    return length;
  }

  #property(key: string): unknown {
    const name = this.#declared ? propertyName(key) : key;
    return Object.hasOwn(this.source, name) ? Reflect.get(this.source, name) : undefined;
  }

  get(key: Value): Value | undefined {
    if (typeof key !== "string") return undefined;
    const json = this.#property(key);
    if (json === undefined) this.#requireWhole();
    if (json === undefined || (json === null && this.#declared)) return undefined;
    return fromJson(json, this.#typeOf(key));
  }

  override has(key: Value): boolean {
    const json = typeof key === "string" && this.#property(key);
    return (json instanceof Pending && json.isSet) || super.has(key);
  }

  *entries(): Iterable<readonly [Value, Value]> {
    for (const [name, json] of Object.entries(this.source)) {
      const key = !this.#declared ? name : isCelKeyword(name) ? `__${name}__` : (celName(name) ?? name);
      yield [key, fromJson(json, this.#typeOf(key))];
    }
  }

  #typeOf(key: string): Type | undefined {
    if (this.type.kind === "map") return this.type.value;
    return this.type.kind === "struct" ? this.type.field(key) : undefined;
  }
}
