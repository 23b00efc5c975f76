import ts from "typescript";
import { type Frame, type Guard, mayHaveMadeResources } from "./frame";
import { guardOf } from "./guards";
import { specField } from "./members";
import { frozen } from "./operators";
import { quote } from "./syntax";
import {
  either,
  inheriting,
  isRef,
  type ListValue,
  plain,
  slipsOf,
  UNDEFINED,
  UNKNOWN,
  unknownFrom,
  type Value,
} from "./values";

export interface Turn {
  readonly item: Value;
  readonly index: Value;
  readonly guards: Guard[];
}

/** The turns of a loop over `list`, whose variable is `name`. */
export function iterate(list: Value, node: ts.Node, frame: Frame, name?: ts.BindingName): Turn[] {
  const isSpread = (each: Value) => isRef(each) && each.path.at(-1) === "$item" && each.trail.every(ts.isSpreadElement);
  const loopOver = (value: Value): Guard => ({
    ...guardOf("each", node, value, frame),
    nature: "loop",
    iterator: name && ts.isIdentifier(name) ? name.text : "item",
  });
  if (isRef(list) && !list.resource) {
    const effect = `The loop over ${quote(node)} runs once, so its index is 0 for every item.`;
    const index = frozen(plain(0), [{ ...list, slips: undefined }], node, frame, effect, { fixes: undefined });
    return [{ item: specField(list, "$item", name ?? node), index, guards: [loopOver(list)] }];
  }
  const options = list.kind === "either" ? list.options : [list];
  const lists = options.filter((each) => each.kind === "list");
  const open = lists.length < options.length || lists.some(({ identity }) => identity.open);
  const maybe = (value: Value) => [guardOf("if", node, value, frame)];
  const turns = lists.flatMap(({ items }) =>
    items.map(({ value }, index) => ({
      item: inheriting(value, list),
      index: open ? UNKNOWN : plain(index),
      guards: isSpread(value) ? [loopOver(value)] : options.length > 1 ? maybe(UNKNOWN) : [],
    })),
  );
  if (!open) return turns;
  mayHaveMadeResources(frame);
  const item = inheriting(unknownFrom(options.filter((each) => each.kind !== "list")), list);
  const counted = slipsOf(list).length > 0 && lists.length === 0;
  return [...turns, { item, index: UNKNOWN, guards: counted ? [guardOf("count", node, list, frame)] : maybe(item) }];
}

const MOST_ITEMS = 5000;

/** `...source` in a list. A spec list gives its one placeholder item, which TypeKro turns back into the list. */
export function spreadItems(list: ListValue, source: Value, node: ts.Node): void {
  if (source.kind === "list" && list.items.length + source.items.length <= MOST_ITEMS) {
    list.items.push(...source.items.map((item) => ({ ...item, value: inheriting(item.value, source) })));
    if (source.items.length === 0 && source.slips?.length)
      list.items.push({ node, value: inheriting(UNDEFINED, source) });
    list.identity.open ||= source.identity.open;
  } else if (isRef(source) && !source.resource) {
    list.items.push({ node, value: inheriting({ ...specField(source, "$item", node), trail: [node] }, source) });
  } else {
    list.items.push({ node, value: source.kind === "list" ? UNKNOWN : inheriting(either([source, UNKNOWN]), source) });
    list.identity.open = true;
  }
}
