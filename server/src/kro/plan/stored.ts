import { isDeepStrictEqual } from "node:util";
import { asData, isData } from "../render/data";

/**
 * What the API server holds after a manifest goes from `before` to `after`, short of new defaults. What neither
 * manifest sets keeps the default that it was stored with.
 */
export function reapplied(stored: unknown, before: unknown, after: unknown): unknown {
  if (isDeepStrictEqual(before, after)) return stored;
  if (!isData(stored) || !(isData(after) || after === undefined)) return after;
  const [was, is] = [asData(before), asData(after)];
  const entries = Object.keys({ ...stored, ...is }).map((key) => {
    const isDropped = key in was && !(key in is) && !isData(was[key]);
    return [key, isDropped ? undefined : reapplied(stored[key], was[key], is[key])];
  });
  const kept = entries.filter(([, value]) => value !== undefined);
  return after === undefined && kept.length === 0 ? undefined : Object.fromEntries(kept);
}
