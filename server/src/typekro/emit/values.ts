import type ts from "typescript";
import { faultsOf } from "../values/derived";
import { locate } from "../values/paths";
import { keyText } from "../values/syntax";
import type { Entry, ListValue, ObjectValue, Value } from "../values/types";
import { isLoopItem, isPlain, isRef, stringOf } from "../values/values";
import { type Context, lineOf, unknownDraft } from "./context";
import { type Draft, joined, type MapDraft, mapDraft, opened } from "./draft";
import { guardOf, pathOf, referenceIn } from "./references";
import { isCertain, stringOfValue } from "./strings";

/** The values of one template or status. */
export interface Writing extends Context {
  /** Values that are in the template at a place that is not known. */
  readonly unplaced: Entry[];
  /** How many more values may be written, since objects can share their parts without bound. */
  readonly budget: { left: number };
  readonly depth?: number;
}

const DEEPEST = 40;

/** Nothing for `undefined`, which TypeKro leaves out. */
export function draftOf(entry: Entry, writing: Writing): Draft | undefined {
  const { value, node, key } = entry;
  const depth = (writing.depth ?? 0) + 1;
  if (writing.budget.left-- <= 0 || depth > DEEPEST) return unknownDraft(node, writing);
  if (!referenceIn(value, writing)) {
    if (value.kind === "object") return objectDraft(value, node, { ...writing, depth });
    if (value.kind === "list") return listDraft(value, node, { ...writing, depth });
    if (value.kind === "plain" && typeof value.value !== "string" && isCertain(value, writing)) {
      const isJson = typeof value.value !== "number" || Math.abs(value.value) <= Number.MAX_SAFE_INTEGER;
      if (isJson) return value.value === undefined ? undefined : { node, constant: value.value };
      return unknownDraft(node, writing);
    }
  }
  // A factory that takes a map apart makes values of its keys.
  const source = key && value.kind === "plain" && !value.literal && keyText(key) === value.value ? key : node;
  const pieces = stringOfValue({ value, node: source }, writing);
  return pieces ? { node: source, pieces } : unknownDraft(node, writing);
}

/** Marks a map of a template as one that may have more keys. */
export const withMore = (map: MapDraft, node: ts.Node, context: Context, reason?: string): MapDraft =>
  opened(map, [unknownDraft(node, context, reason ?? `the object at ${lineOf(node)} may have more keys`)]);

/** A key that only some build-time branch sets may not be there at all. */
const mayBeAbsent = (value: Value): boolean =>
  value.kind === "either" && value.options.some((each) => each.kind === "unknown" || isPlain(each, undefined));

export function objectDraft(object: ObjectValue, node: ts.Node, writing: Writing): MapDraft {
  const map = mapDraft(node);
  let open = object.identity.open || !isCertain(object, writing);
  for (const [name, entry] of object.entries) {
    const isKnown = !name.startsWith("\0") && !name.includes("__typekroSchemaKey") && !mayBeAbsent(entry.value);
    const value = isKnown ? draftOf(entry, writing) : undefined;
    if (value) map.entries.set(name, { key: entry.key, value });
    open ||= !isKnown;
  }
  return open ? withMore(map, node, writing) : map;
}

function listDraft(list: ListValue, node: ts.Node, writing: Writing): Draft {
  const inLoop = writing.resource?.conditions.some(({ category }) => category === "loop");
  const isSpread = ({ value }: Entry) => !inLoop && isLoopItem(value);
  const mayDiffer = ({ value }: Entry) => faultsOf(value).length > 0 || isPlain(value, undefined);
  if (list.items.some(isSpread)) return sumOf(list, node, writing) ?? unknownDraft(node, writing);
  // The items of such a list may come from branches that exclude each other, so they must not be compared.
  if (list.identity.open || !isCertain(list, writing) || list.items.some(mayDiffer)) {
    writing.unplaced.push(...list.items.filter((item) => !mayDiffer(item)));
    return unknownDraft(node, writing);
  }
  return { node, items: list.items.flatMap((item) => draftOf(item, writing) ?? []) };
}

/** `['a', ...spec.list]` becomes `["a"] + schema.spec.list`. */
function sumOf({ items, identity }: ListValue, node: ts.Node, context: Context): Draft | undefined {
  const terms = items.map(({ value }) => {
    if (!isCertain(value, context) || value.via) return undefined;
    if (value.kind === "plain") return stringOf(value)?.includes("${") ? undefined : `[${JSON.stringify(value.value)}]`;
    const isList = isRef(value) && isLoopItem(value) && value.trail.every((step) => step.getText().startsWith("..."));
    const list = isList ? { ...value, path: value.path.slice(0, -1), trail: [] } : undefined;
    const isRequired = list && !guardOf(list, context);
    return isRequired ? pathOf(list, context) : undefined;
  });
  const sum = terms.flatMap((term, index) => {
    const next = terms[index + 1];
    const [opens, closes] = [terms[index - 1], next].map(
      (other) => typeof term === "string" && typeof other === "string",
    );
    const text = typeof term === "string" ? term.slice(opens ? 1 : 0, closes ? -1 : undefined) : term;
    return index === terms.length - 1 ? [text] : [text, closes ? ", " : " + "];
  });
  const pieces = identity.open ? undefined : joined("${", ...sum, "}");
  return pieces && { node, pieces };
}

/** The expressions in values whose place is not known. They are still checked, and still order the resources. */
export function expressionsIn(entries: readonly Entry[], context: Context): Draft[] {
  return entries
    .flatMap((entry) => locate(entry))
    .flatMap(({ value, node }) => {
      const isExpression = value.kind === "cel" || value.kind === "text" || !!referenceIn(value, context)?.resource;
      const pieces = isExpression && stringOfValue({ value, node }, context);
      return pieces ? { node, pieces } : [];
    });
}
