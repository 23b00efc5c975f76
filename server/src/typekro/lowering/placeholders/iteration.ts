import ts from "typescript";
import { either, faultsOf, inheriting, unknownFrom } from "../../values/derived";
import { type Frame, mayAddResources } from "../../values/frame";
import { quote } from "../../values/places";
import type { Condition, ListValue, Value } from "../../values/types";
import { holdsRef, isLoopItem, isRef, optionsOf, plain, UNDEFINED, UNKNOWN } from "../../values/values";
import { conditionOf } from "../control-flow/conditions";
import { frozen } from "./frozen";
import { lettersOf, specField } from "./members";

interface Iteration {
  readonly item: Value;
  readonly index: Value;
  readonly conditions: Condition[];
}

/** The iterations of a loop over `list`, whose variable is `name`. */
export function iterate(list: Value, node: ts.Node, frame: Frame, name?: ts.BindingName): Iteration[] {
  const isSpread = (each: Value) => isRef(each) && isLoopItem(each) && each.trail.every(ts.isSpreadElement);
  const loopOver = (value: Value): Condition => ({
    ...conditionOf("each", node, value, frame),
    category: "loop",
    iterator: name && ts.isIdentifier(name) ? name.text : "item",
  });
  if (isRef(list) && !list.resource) {
    const effect = `The loop over ${quote(node)} runs once, so its index is 0 for every item.`;
    const index = frozen(plain(0), [{ ...list, faults: undefined }], node, frame, effect, { fixes: undefined });
    return [{ item: specField(list, "$item", name ?? node), index, conditions: [loopOver(list)] }];
  }
  if (list.kind === "text" && holdsRef(list))
    return [
      { item: lettersOf(list, node, frame), index: UNKNOWN, conditions: [conditionOf("if", node, UNKNOWN, frame)] },
    ];
  const options = optionsOf(list);
  const lists = options.filter((each) => each.kind === "list");
  const open = lists.length < options.length || lists.some(({ identity }) => identity.open);
  const maybe = (value: Value) => [conditionOf("if", node, value, frame)];
  const iterations = lists.flatMap(({ items }) =>
    items.map(({ value }, index) => ({
      item: inheriting(value, list),
      index: open ? UNKNOWN : plain(index),
      conditions: isSpread(value) ? [loopOver(value)] : options.length > 1 ? maybe(UNKNOWN) : [],
    })),
  );
  if (!open) return iterations;
  mayAddResources(frame);
  const item = inheriting(unknownFrom(options.filter((each) => each.kind !== "list")), list);
  const counted = faultsOf(list).length > 0 && lists.length === 0;
  return [
    ...iterations,
    { item, index: UNKNOWN, conditions: counted ? [conditionOf("count", node, list, frame)] : maybe(item) },
  ];
}

const MOST_ITEMS = 5000;

/** `...source` in a list. A spec list gives its one placeholder item, which TypeKro turns back into the list. */
export function spreadItems(list: ListValue, source: Value, node: ts.Node): void {
  if (source.kind === "list" && list.items.length + source.items.length <= MOST_ITEMS) {
    list.items.push(...source.items.map((item) => ({ ...item, value: inheriting(item.value, source) })));
    if (source.items.length === 0 && source.faults?.length)
      list.items.push({ node, value: inheriting(UNDEFINED, source) });
    list.identity.open ||= source.identity.open;
  } else if (isRef(source) && !source.resource) {
    list.items.push({ node, value: inheriting({ ...specField(source, "$item", node), trail: [node] }, source) });
  } else {
    list.items.push({ node, value: source.kind === "list" ? UNKNOWN : inheriting(either([source, UNKNOWN]), source) });
    list.identity.open = true;
  }
}
