import { code } from "../../../text/words";
import { either, inheriting, unknownFrom } from "../../values/derived";
import { type Call, valuesOf } from "../../values/frame";
import { calleeOf } from "../../values/syntax";
import type { Entry, ListValue, Value } from "../../values/types";
import { holdsRef, isLoopItem, isPlain, isRef, listOf, plain, refName, UNDEFINED, UNKNOWN } from "../../values/values";
import { afterWrite } from "../control-flow/choices";
import { conditionsSince } from "../control-flow/conditions";
import { spreadItems } from "./iteration";
import { add, eachResult, includes } from "./lists";
import { indexed } from "./members";
import { noteUnchecked, notFollowed } from "./unknown-call";

// A `Set` is the list of its items and a `Map` that of its pairs, as a loop over them sees them.

export function newCollection(collection: "Map" | "Set", call: Call): Value {
  const {
    args: [source],
    frame,
  } = call;
  const list = listOf([], frame.conditions);
  list.identity.collection = collection;
  if (source && !isPlain(source.value, undefined)) spreadItems(list, source.value, source.node);
  const all = list.items.splice(0);
  for (const item of all) {
    const at = find(list, keyOf(list, item.value));
    list.items[at < 0 ? list.items.length : at] = item;
  }
  noteRepeats(list, call);
  return list;
}

/** A set drops repeats once, and not among an instance's values. */
function noteRepeats({ items, identity }: ListValue, { node, frame }: Call): void {
  const ref = items.map(({ value }) => value).find(isRef);
  if (identity.collection !== "Set" || !ref || (items.length < 2 && !isLoopItem(ref))) return;
  const effect = `This set is filled once, with placeholders, so whether ${code(refName(ref))} repeats another item was not checked.`;
  noteUnchecked(calleeOf(node), effect, frame);
}

const partOf = (pair: Value, index: number): Value =>
  inheriting((pair.kind === "list" && pair.items[index]?.value) || unknownFrom([pair]), pair);

const keyOf = ({ identity }: ListValue, item: Value): Value => (identity.collection === "Map" ? partOf(item, 0) : item);

const find = (list: ListValue, key: Value): number =>
  key.kind === "plain" ? list.items.findIndex(({ value }) => isPlain(keyOf(list, value), key.value)) : -1;

export function collectionMethod(list: ListValue, name: string, call: Call): Value {
  const { node, frame, args } = call;
  const [key = UNDEFINED, given = UNDEFINED] = valuesOf(call);
  const { identity, items } = list;
  const isMap = identity.collection === "Map";
  const valueIn = (item: Value) => (isMap ? partOf(item, 1) : item);
  const view = (part: (item: Value) => Value) =>
    listOf(
      items.map((item): Entry => ({ ...item, value: part(item.value) })),
      frame.conditions,
      identity.open,
    );
  const keys = view((item) => keyOf(list, item));
  const at = find(list, key);
  const found = items[at];
  const pair = (value: Value) =>
    listOf([args[0] ?? { value: key, node }, { value, node: args[1]?.node ?? node }], frame.conditions);
  switch (name) {
    case "keys":
      return keys;
    case "values":
      return view(valueIn);
    case "entries":
      return isMap ? view((item) => item) : UNKNOWN;
    case "has":
      return includes(keys, key, call);
    case "get": {
      const certain = !identity.open && keys.items.every(({ value }) => value.kind === "plain");
      if (holdsRef(key) && certain) return indexed(list, key, node, frame);
      if (found) return valueIn(found.value);
      return certain && key.kind === "plain" ? UNDEFINED : either([unknownFrom([list, key]), UNDEFINED]);
    }
    case "forEach":
      eachResult(list, args[0], call, { argumentsFor: (item) => [valueIn(item), keyOf(list, item)] });
      return UNDEFINED;
    case "add":
    case "set":
      if (!found) add(list, "push", { ...call, args: isMap ? [{ value: pair(given), node }] : args });
      else if (isMap) {
        const value = afterWrite(valueIn(found.value), given, identity.createdUnder, frame, "value");
        items[at] = { value: pair(value), node };
      }
      noteRepeats(list, call);
      return list;
    case "delete":
      if (key.kind !== "plain" || conditionsSince(identity.createdUnder, frame).length > 0) break;
      if (found) items.splice(at, 1);
      return plain(!!found);
  }
  identity.open = true;
  return notFollowed([list, key], call);
}
