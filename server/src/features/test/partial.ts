import { asData, isData } from "../../kro/render/data";
import { HIDDEN, SecretValue } from "../../kro/render/secrets";
import { identityOf, matches } from "./compare";

const isEmpty = (value: object): boolean => Object.keys(value).length === 0;

/** Whether `actual` has all that `part` writes. An empty map or list means just that, or it would match anything. */
export function hasPart(actual: unknown, part: unknown): boolean {
  if (actual instanceof SecretValue) return part === HIDDEN || hasPart(actual.value, part);
  if (part === null) return actual === undefined || actual === null;
  if (typeof part !== "object" || isEmpty(part)) return matches(part, actual);
  if (Array.isArray(part))
    return Array.isArray(actual) && part.every((item) => actual.some((each) => hasPart(each, item)));
  const members = new Map(Object.entries(asData(actual)));
  return (
    (isData(actual) || actual === undefined) &&
    Object.entries(part).every(([key, value]) => hasPart(members.get(key), value))
  );
}

/** `actual` cut down to what `part` speaks of, so that a diff of the two shows only what does not match. */
export function cutTo(actual: unknown, part: unknown): unknown {
  if (actual instanceof SecretValue) return actual;
  if (Array.isArray(actual) && Array.isArray(part) && part.length > 0) {
    const twins = part.map((item) => closest(actual, item));
    return twins.includes(undefined) ? actual : twins.map((twin, at) => cutTo(twin, part[at]));
  }
  if (!isData(actual) || !isData(part) || isEmpty(part)) return actual;
  const members = new Map(Object.entries(actual));
  return Object.fromEntries(
    Object.entries(part).flatMap(([key, value]) => {
      if (members.has(key)) return [[key, cutTo(members.get(key), value)]];
      return hasPart(undefined, value) ? [[key, value]] : [];
    }),
  );
}

/** The item that `part` most likely means. */
function closest(items: readonly unknown[], part: unknown): unknown {
  const identity = identityOf(part);
  return (
    items.find((item) => hasPart(item, part)) ??
    items.find((item) => identity === undefined || identityOf(item) === identity)
  );
}
