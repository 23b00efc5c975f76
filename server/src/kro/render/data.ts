import { isDeepStrictEqual } from "node:util";
import { Pending } from "../../cel/evaluation/pending";
import { setOwn } from "../../kube/validation/unknown";
import { sourceOf } from "../../yaml/edits";
import type { Node, Path, Scalar } from "../../yaml/tree";

/** A JSON object in which an integer beyond 2^53 is a `bigint`. */
export type Data = Readonly<Record<string, unknown>>;

export const isData = (value: unknown): value is Data =>
  typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;

export const asData = (value: unknown): Data => (isData(value) ? value : {});

export const metadataOf = (object: object): Data => asData(asData(object).metadata);

export function mapValues<T>(data: Data, map: (value: unknown, key: string) => T): Record<string, T> {
  const mapped = {};
  for (const key of Object.keys(data)) setOwn(mapped, key, map(data[key], key));
  return mapped;
}

/** A copy with each value that is neither a map nor a list replaced. */
export function mapLeaves(value: unknown, map: (leaf: unknown) => unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, map));
  return isData(value) ? mapValues(value, (member) => mapLeaves(member, map)) : map(value);
}

/** Like `toPlain`, but a 64-bit integer keeps every digit. `read` may give the value of each scalar. */
export function exactValue(node: Node | undefined, read = exactScalar): unknown {
  if (node?.kind === "list") return node.items.map((item) => exactValue(item, read));
  if (node?.kind !== "map") return node?.kind === "scalar" ? read(node) : undefined;
  const data = {};
  node.entries.forEach(({ name, value }) => void setOwn(data, name, exactValue(value, read)));
  return data;
}

export function exactScalar(scalar: Scalar): unknown {
  const { value } = scalar;
  if (typeof value !== "number" || Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  const written = sourceOf(scalar).replaceAll("_", "");
  const [, sign, digits] = /^([-+]?)([1-9]\d*|0x[\da-f]+|0o?[0-7]+|0b[01]+)$/i.exec(written) ?? [];
  if (!digits) return value;
  const exact = BigInt(digits.replace(/^0(?=\d)/, "0o")) * (sign === "-" ? -1n : 1n);
  return BigInt.asIntN(64, exact) === exact ? exact : value;
}

/** `Deployment shop/web`. */
export function objectName(object: object): string {
  const { name, namespace } = metadataOf(object);
  return `${asData(object).kind} ${namespace ? `${namespace}/` : ""}${name}`;
}

export const holdsPending = (value: unknown): boolean =>
  value instanceof Pending || ((Array.isArray(value) || isData(value)) && Object.values(value).some(holdsPending));

/** Whether all that is known of `value` holds for `other` too. */
export function saysNoMore(value: unknown, other: unknown): boolean {
  if (value === other) return true;
  if (value instanceof Pending) {
    if (!value.isSet) return other !== undefined;
    return other instanceof Pending && other.isSet && isDeepStrictEqual(value.pieces, other.pieces);
  }
  if (Array.isArray(value)) {
    return (
      Array.isArray(other) && value.length === other.length && value.every((each, at) => saysNoMore(each, other[at]))
    );
  }
  if (!isData(value) || !isData(other)) return false;
  const keys = Object.keys(value);
  return (
    keys.length === Object.keys(other).length &&
    keys.every((key) => Object.hasOwn(other, key) && saysNoMore(value[key], other[key]))
  );
}

export const valueAt = (value: unknown, path: Path): unknown =>
  path.reduce((holder, step) => (Array.isArray(holder) ? holder[Number(step)] : asData(holder)[step]), value);

/** Each value below this one with its path, parents first. */
export function* descendants(value: unknown, path: Path = []): Generator<{ value: unknown; path: Path }> {
  yield { value, path };
  if (Array.isArray(value)) for (const [at, item] of value.entries()) yield* descendants(item, [...path, at]);
  else for (const [key, member] of Object.entries(asData(value))) yield* descendants(member, [...path, key]);
}
