import { isDeepStrictEqual } from "node:util";
import type { Rendering, Unrendered } from "../../kro/render";
import { asData, type Data, isData, mapValues, objectName } from "../../kro/render/data";
import { concealed, HIDDEN, SecretValue } from "../../kro/render/secrets";
import type { TestCase } from "./file";
import { ASSERTIONS, SECTIONS, type Section } from "./format";

/** The sections that a case checks, as they turned out. A case with none gets them all. Its assertions stay as written. */
export function actualSections(rendering: Rendering, { node, expected }: TestCase): Data {
  const ids = (resources: readonly Unrendered[]) => resources.map(({ id }) => id);
  const all: Record<Section, unknown> = {
    objects: rendering.objects.map(({ marked }) => marked),
    skipped: ids(rendering.skipped),
    waiting: ids(rendering.waiting),
    failed: ids(rendering.failed),
    refused: [...new Set(ids(rendering.refused))],
    status: rendering.status,
  };
  const blank = Object.keys(expected).length === 0;
  const checked = (section: Section) => {
    if (section in expected) return true;
    if (section === "failed" || section === "refused") return rendering[section].length > 0;
    // Only an instance has a status.
    return blank && (section !== "status" || node.entries.has("instance"));
  };
  const sections = SECTIONS.filter(checked).map((section) => {
    const [actual, written] = [all[section], expected[section]];
    return [section, Array.isArray(actual) && Array.isArray(written) ? inOrderOf(written, actual) : actual];
  });
  return Object.fromEntries([...sections, ...Object.entries(expected).filter(([key]) => ASSERTIONS.includes(key))]);
}

/** What tells an item from its neighbours: an object's kind and name, the `name` of a list's entry, or a scalar. */
export function identityOf(item: unknown): unknown {
  if (!isData(item)) return item;
  return item.metadata ? objectName(asData(concealed(item))) : item.name;
}

/** Order means nothing here, so the author's is kept. What is new comes last. */
function inOrderOf(written: readonly unknown[], actual: readonly unknown[]): unknown[] {
  const ranks = new Map(written.map((item, at) => [identityOf(item), at]));
  const rank = (item: unknown) => ranks.get(identityOf(item)) ?? written.length;
  return actual.toSorted((a, b) => rank(a) - rank(b));
}

/** `(secret)` stands for any value that came from an observed Secret. */
export function matches(expected: unknown, actual: unknown): boolean {
  if (actual instanceof SecretValue) return expected === HIDDEN || isDeepStrictEqual(expected, actual.value);
  if (Array.isArray(actual)) {
    const same = Array.isArray(expected) && expected.length === actual.length;
    return same && actual.every((item, at) => matches(expected[at], item));
  }
  if (!isData(actual)) return expected === actual;
  const keys = Object.keys(actual);
  const same = isData(expected) && Object.keys(expected).length === keys.length;
  return same && keys.every((key) => Object.hasOwn(expected, key) && matches(expected[key], actual[key]));
}

/** `expected` as a diff shows it: with its keys in the order of `actual`, and `secret` applied where that has one. */
export function alongside(
  expected: unknown,
  actual: unknown,
  secret: (expected: unknown, actual: SecretValue) => unknown,
): unknown {
  if (actual instanceof SecretValue) return secret(expected, actual);
  if (Array.isArray(expected)) {
    const items = Array.isArray(actual) ? actual : [];
    return expected.map((item, at) => alongside(item, counterpart(item, at, items), secret));
  }
  if (!isData(expected) || !isData(actual)) return expected;
  const shared = Object.keys(actual).filter((key) => Object.hasOwn(expected, key));
  const ordered = { ...Object.fromEntries(shared.map((key) => [key, null])), ...expected };
  return mapValues(ordered, (value, key) => alongside(value, actual[key], secret));
}

function counterpart(item: unknown, at: number, items: readonly unknown[]): unknown {
  const identity = identityOf(item);
  if (identity === undefined || identityOf(items[at]) === identity) return items[at];
  return items.find((other) => identityOf(other) === identity) ?? items[at];
}
