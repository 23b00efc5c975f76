import type { Path } from "../../yaml/tree";
import { type Fields, fieldOf, isFields, Owners } from "../ownership/managed-fields";

/** kro overwrites these on all that it applies. */
const isStamped = (key: string): boolean =>
  /^((internal\.)?kro\.run|applyset\.kubernetes\.io)\//.test(key) || key === "app.kubernetes.io/managed-by";

/** The control plane's and kubectl's own, which fall to whoever's write set them off. */
const BOOKKEEPING = [
  /^kubectl\.kubernetes\.io\/last-applied-configuration$/,
  /^(deployment|pv|volume|volume\.beta|batch|endpoints)\.kubernetes\.io\//,
  /^kubernetes\.io\/(metadata\.name|service-account\.uid)$/,
  /^deprecated\.daemonset\.template\.generation$/,
];

export const isSecret = (object: Fields): boolean => object.apiVersion === "v1" && object.kind === "Secret";

export const entriesAt = (value: unknown, ...names: string[]): [string, unknown][] => {
  const fields = fieldOf(value, ...names);
  return isFields(fields) ? Object.entries(fields) : [];
};

/** What can drift of two objects: not their identity, their status or anyone's bookkeeping. */
export function comparable(declared: Fields, live: Fields) {
  const all = Owners.of(live);
  const counts = (map: string, key: string, side: Fields) => {
    if (isStamped(key)) return side === live && !all.field("metadata").field(map).field(key).includeKro;
    return fieldOf(declared, "metadata", map, key) !== undefined || !BOOKKEEPING.some((pattern) => pattern.test(key));
  };
  const contentOf = (side: Fields): Fields => {
    const { apiVersion: _, kind: __, status: ___, ...content } = side;
    const maps = ["labels", "annotations"].map((map) => {
      const entries = entriesAt(side, "metadata", map).filter(([key]) => counts(map, key, side));
      return [map, Object.fromEntries(entries)];
    });
    const lists = ["finalizers", "ownerReferences"]
      .filter((list) => fieldOf(declared, "metadata", list))
      .map((list) => [list, fieldOf(side, "metadata", list)]);
    return { ...content, metadata: Object.fromEntries([...maps, ...lists]) };
  };
  const plain = {
    declared: contentOf(declared),
    live: contentOf(live),
    owners: all,
    declaredPath: (path: Path) => path,
  };
  return isSecret(declared) ? { ...plain, ...asStored(plain.declared, all) } : plain;
}

/** A Secret's `stringData` is stored in `data`, but owned under its own name. */
function asStored({ stringData, ...secret }: Fields, owners: Owners) {
  const texts = entriesAt(stringData).filter(([, text]) => typeof text === "string");
  const encoded = texts.map(([key, text]) => [key, Buffer.from(String(text)).toString("base64")]);
  const written = new Set<unknown>(texts.map(([key]) => key));
  return {
    declared: { ...secret, data: Object.fromEntries([...entriesAt(secret.data), ...encoded]) },
    owners: owners.aliasing("stringData", "data"),
    declaredPath: (path: Path): Path =>
      path[0] === "data" && (written.has(path[1]) || (path.length === 1 && !secret.data))
        ? ["stringData", ...path.slice(1)]
        : path,
  };
}
