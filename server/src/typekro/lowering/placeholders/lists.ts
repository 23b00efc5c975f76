import ts from "typescript";
import { code } from "../../../text/words";
import { computed, either, faultsOf, inheriting, interpolate, refsBehind, unknownFrom } from "../../values/derived";
import { type Call, type Frame, mayAddResources, report, under, valuesOf } from "../../values/frame";
import { quote } from "../../values/places";
import { bare, calleeName, calleeOf, calleeText } from "../../values/syntax";
import type { Entry, ListValue, Ref, Value } from "../../values/types";
import {
  contents,
  isLoopItem,
  isPlain,
  isRef,
  listOf,
  OPAQUE,
  plain,
  refName,
  truthOf,
  UNDEFINED,
  UNKNOWN,
} from "../../values/values";
import { afterWrite } from "../control-flow/choices";
import { conditionOf, conditionsSince, isLoop, isTestedInText } from "../control-flow/conditions";
import { frozen, joinedText } from "./frozen";
import { iterate, spreadItems } from "./iteration";
import { callUnknown, noteUnchecked, notFollowed, RESOURCE_METHODS } from "./unknown-call";

const receiverNode = ({ node }: Call): ts.Node =>
  (bare(calleeOf(node)) as Partial<ts.PropertyAccessExpression>).expression ?? node;

interface Looping {
  /** `count` is for a loop that TypeKro does not lower. */
  readonly form?: "count" | undefined;
  readonly source?: ts.Node | undefined;
  readonly argumentsFor?: (item: Value, index: Value) => Value[];
}

/** Calls `callback` for each iteration of a loop over `list`. */
export function eachResult(list: Value, callback: Entry | undefined, call: Call, looping: Looping = {}) {
  const { form, source = receiverNode(call), argumentsFor = (item, index) => [item, index, list] } = looping;
  const { evaluator } = call.frame.machine;
  const closure = callback?.value.kind === "function" ? callback.value : undefined;
  const inComposition = call.frame.inComposition && !!callback && closure?.node === bare(callback.node);
  const iterations = iterate(list, source, call.frame, closure?.node.parameters[0]?.name);
  return iterations.map(({ item, index, conditions }) => {
    const frame = under(call.frame, ...conditions.map((each) => (form && isLoop(each) ? { ...each, form } : each)));
    const args = argumentsFor(item, index).map((value) => ({ value, node: source }));
    const result = closure
      ? evaluator.callClosure(closure, args, frame, inComposition)
      : evaluator.call(callback?.value ?? UNKNOWN, { ...call, args, frame });
    return { item, conditions, result };
  });
}

const resourceCount = ({ run }: Frame): number => run?.rendering.resources.length ?? 0;

/** A method of TypeKro's proxy. It has a few list methods, which see one item, and answers `undefined` to the rest. */
export function referenceMethod(ref: Ref, name: string, call: Call): Value {
  const { node, frame, args } = call;
  if (name === "toString" || name === "valueOf") return interpolate([ref]);
  if (ref.resource) {
    const effect = `A reference to a resource has no \`${name}\`, so ${quote(node)} gives \`undefined\`: the field is missing, or rendering throws.`;
    return name === "orValue" ? computed(OPAQUE, [ref]) : frozen(OPAQUE, [ref], node, frame, effect);
  }
  if (name === "orValue") return { ...ref, defaulted: true };
  if (!["map", "flatMap", "forEach", "filter", "some", "every"].includes(name)) {
    const effect = `A placeholder has no \`${name}\`, so ${quote(node)} gives \`undefined\`: the field is missing, or rendering throws.`;
    return frozen(UNDEFINED, [ref], node, frame, effect);
  }
  const before = resourceCount(frame);
  const [iteration] = eachResult(ref, args[0], call, { form: name === "flatMap" ? "count" : undefined });
  if (name === "forEach" || !iteration) return UNDEFINED;
  // The resources of a collection: TypeKro translates what the status asks of them.
  if (resourceCount(frame) > before) return OPAQUE;
  const { item, result } = iteration;
  if (name === "map" && isRef(result) && result.path.join() === refsBehind(item)[0]?.path.join()) return ref;
  if (name === "some" || name === "every") {
    const effect = `${quote(node)} looks at one placeholder item, so its answer is the same for every instance.`;
    return frozen(UNKNOWN, [ref], node, frame, effect);
  }
  const effect = `TypeKro drops the callback of \`.${name}\`, so the RGD holds the bare list ${quote(receiverNode(call))}.`;
  return frozen(ref, [ref], calleeName(node) ?? node, frame, effect);
}

const KEEPS_ITEMS = ["slice", "sort", "toSorted", "reverse", "toReversed"];
const ASKS_ITEMS = ["some", "every", "find", "findIndex", "findLast"];

/** A method of a list, or of something unknown that may be one. */
export function listMethod(list: Value, name: string, call: Call): Value {
  const { args, frame, node } = call;
  const open = list.kind !== "list" || list.identity.open;
  if (name === "map" || name === "flatMap" || name === "forEach") {
    const result = listOf([], frame.conditions, open);
    for (const iteration of eachResult(list, args[0], call)) {
      const inner = under(frame, ...iteration.conditions.filter(({ taken }) => taken));
      const value = afterWrite(UNDEFINED, iteration.result, frame.conditions, inner, "value");
      if (name === "flatMap" && value.kind === "list") spreadItems(result, value, node);
      else result.items.push({ value, node });
    }
    return result;
  }
  if (list.kind !== "list")
    return inheriting(RESOURCE_METHODS.test(name) ? unknownFrom([list]) : unknownOf(list, call), list);
  if (name === "push" || name === "unshift") return add(list, name, call);
  if (name === "concat" || name === "flat")
    return concatenated(list, name === "flat" ? list.items : [{ value: list, node }, ...args], call);
  if (name === "filter") return filtered(list, call);
  if (name === "reduce") return reduced(list, call);
  if (name === "reduceRight") return reduced({ ...list, items: list.items.toReversed() }, call);
  const spread = list.items.find(({ value }) => isRef(value) && isLoopItem(value) && value.trail.length === 1);
  if (spread && [...KEEPS_ITEMS, "join"].includes(name)) {
    const effect = `The spread list is one placeholder item while TypeKro renders, so \`.${name}\` is lost.`;
    return frozen(OPAQUE, [list], calleeName(node) ?? node, frame, effect);
  }
  const dropped = name === "join" && optionalItemFiltered(list, call);
  if (dropped) {
    const effect = `\`.filter\` keeps the placeholder, so an instance without ${code(refName(dropped))} gets an empty string for the whole text.`;
    return frozen(OPAQUE, [dropped], calleeName(node) ?? node, frame, effect, { fixes: undefined });
  }
  if (name === "join") {
    const separator = args[0]?.value ?? plain(",");
    const parts = list.items.flatMap(({ value }, index) => (index > 0 ? [separator, value] : [value]));
    return inheriting(joinedText(open ? [...parts, UNKNOWN] : parts, node, frame), list);
  }
  if (name === "includes" && args[0]) return includes(list, args[0].value, call);
  if (/^(indexOf|at|slice)$/.test(name) && valuesOf(call).some(isRef)) {
    const effect = `${quote(node)} is computed once, on a placeholder, so it is the same for every instance.`;
    return frozen(UNKNOWN, valuesOf(call), node, frame, effect);
  }
  if (ASKS_ITEMS.includes(name)) return asked(list, name, call);
  if (name === "entries") {
    const pair = (item: Entry, index: number) => ({
      node,
      value: listOf([{ node, value: plain(index) }, item], frame.conditions),
    });
    return listOf(list.items.map(pair), frame.conditions, open);
  }
  const moved = rearranged(list, name, call);
  if (moved) return moved;
  if (/^(pop|shift|splice)$/.test(name)) return shortened(list, call);
  if (name === "sort" || name === "toSorted") noteOrder(list, call);
  if (KEEPS_ITEMS.includes(name)) return inheriting(listOf([...list.items], frame.conditions, true), list);
  list.identity.open ||= !/^(indexOf|lastIndexOf|at|keys|values|toString)$/.test(name);
  return notFollowed([list, ...valuesOf(call)], call);
}

/** What a value's text starts with, which is what mostly decides its place in a sorted list. */
function leading(value: Value): Value {
  const first = value.kind === "text" ? value.parts.find((part) => !isPlain(part, "")) : undefined;
  return first ?? ((value.kind === "list" && value.items[0]?.value) || value);
}

/** A list is sorted once, and not by an instance's values. */
function noteOrder({ items }: ListValue, call: Call): void {
  const [compare] = valuesOf(call);
  const { callClosure } = call.frame.machine.evaluator;
  const keys = items.flatMap((item, index) => {
    const before = items[index - 1];
    if (!before) return [];
    return compare?.kind === "function"
      ? callClosure(compare, [item, before], call.frame)
      : [before.value, item.value].map(leading);
  });
  const [ref] = keys.flatMap(refsBehind);
  const effect = `This list is sorted once, on placeholders, so the place of ${code(ref ? refName(ref) : "")} in it was not checked.`;
  if (ref) noteUnchecked(calleeName(call.node) ?? call.node, effect, call.frame);
}

/** Which items the list has is not known from here on, but what is wrong with them is. */
function shortened(list: ListValue, { args, node, frame }: Call): Value {
  const { faults } = afterWrite(UNDEFINED, plain(true), list.identity.createdUnder, frame, "value");
  list.items.push(...args.slice(2), ...(faults?.length ? [{ node, value: { ...UNKNOWN, faults } }] : []));
  list.identity.open = true;
  return unknownFrom([list]);
}

/** The optional field in `[a, spec.b].filter(Boolean)`. */
function optionalItemFiltered({ items }: ListValue, call: Call): Ref | undefined {
  const receiver = bare(receiverNode(call));
  if (!ts.isCallExpression(receiver) || calleeText(receiver) !== "filter") return undefined;
  return items
    .map(({ value }) => value)
    .filter(isRef)
    .find((ref) => ref.optional && !ref.defaulted && !isTestedInText(ref, call.frame));
}

const unknownOf = (receiver: Value, call: Call): Value =>
  valuesOf(call).some(({ kind }) => kind !== "plain" && kind !== "unknown")
    ? unknownFrom([receiver, callUnknown(call)])
    : unknownFrom([receiver]);

export function add(list: ListValue, name: string, { args, frame }: Pick<Call, "args" | "frame">): Value {
  const items = [...args];
  const { faults } = afterWrite(UNDEFINED, listOf(items, frame.conditions), list.identity.createdUnder, frame, "value");
  const conditions = frame.conditions.filter((condition) => !list.identity.createdUnder.includes(condition));
  const asIs = items.every(({ value }) => isLoopItem(value)) && conditions.every(isLoop);
  const marked = items.map((item) => ({
    ...item,
    value: asIs ? item.value : inheriting(item.value, { ...UNKNOWN, faults }),
  }));
  list.items.splice(name === "push" ? list.items.length : 0, 0, ...marked);
  list.identity.open ||= conditions.some(({ taken }) => taken === undefined);
  return UNKNOWN;
}

function concatenated(list: ListValue, parts: readonly Entry[], { node, frame }: Call): Value {
  const result = listOf([], frame.conditions, list.identity.open);
  for (const part of parts) {
    const { value } = part;
    if (isRef(value) && value.shape.kind === "list") {
      const effect = `${quote(node)} is given a placeholder, which is no array, so rendering throws.`;
      report(frame, { kind: "frozen-value", node, effect, refs: [value], rejected: true });
    }
    if (["list", "unknown", "either"].includes(value.kind)) spreadItems(result, value, part.node);
    else result.items.push(part);
  }
  return result;
}

function filtered(list: ListValue, call: Call): Value {
  const result = listOf([], call.frame.conditions, list.identity.open);
  for (const [index, { result: given, item }] of eachResult(list, call.args[0], call).entries()) {
    const isFlag = isRef(given) && !given.resource && given.shape.kind === "boolean" && given !== item;
    const effect = `\`.filter\` takes a placeholder for true, so every instance gets the items that ${code(isFlag ? refName(given) : "")} should choose.`;
    const answer = isFlag
      ? frozen(plain(true), [given], calleeName(call.node) ?? call.node, call.frame, effect, { fixes: undefined })
      : given;
    const truth = truthOf(answer);
    const node = list.items[index]?.node ?? call.node;
    // An item that is left out for a wrong reason still has to carry that reason to the RGD.
    const computedAnswer = conditionOf("if", node, answer, call.frame).category === "computed";
    if (truth !== false || computedAnswer || faultsOf(item).length > 0) {
      result.items.push({ node, value: computedAnswer ? inheriting(item, answer) : item });
    }
    result.identity.open ||= truth === undefined;
  }
  return result;
}

function reduced(list: ListValue, call: Call): Value {
  const { node, frame, args } = call;
  const [callback, initial] = valuesOf(call);
  if (callback?.kind !== "function") return unknownFrom([list, callUnknown(call)]);
  const [start, ...items] = [...(initial ? args.slice(1, 2) : []), ...list.items];
  const { callClosure } = frame.machine.evaluator;
  const next = (value: Value, item: Entry, index: number) =>
    callClosure(callback, [{ value, node }, item, { value: plain(initial ? index : index + 1), node }], frame);
  const result = items.reduce(next, start?.value ?? UNKNOWN);
  if (!list.identity.open) return result;
  mayAddResources(frame);
  for (const each of contents(result)) if ("identity" in each) each.identity.open = true;
  return "identity" in result ? result : either([result, UNKNOWN]);
}

/** The methods that only pick or move items, and so can run on the entries themselves. */
function rearranged(list: ListValue, name: string, call: Call): Value | undefined {
  const { frame, args } = call;
  const { items, identity } = list;
  const numbers = valuesOf(call).flatMap((each) =>
    each.kind === "plain" && typeof each.value === "number" ? each.value : [],
  );
  const copy = (entries: Entry[]) => inheriting(listOf(entries, frame.conditions), list);
  const item = (entry: Entry | undefined) => inheriting(entry?.value ?? UNDEFINED, list);
  if (identity.open || items.some(({ value }) => isLoopItem(value))) return undefined;
  if (name === "fill" && args[0] && args.length === 1) return copy(items.fill(args[0]));
  if (numbers.length < args.length) return undefined;
  if (name === "at") return item(items.at(numbers[0] ?? 0));
  if (name === "slice" || name === "values") return copy(items.slice(...numbers));
  if (name === "keys") return copy(items.map(({ node }, index) => ({ node, value: plain(index) })));
  if (name === "toReversed") return copy(items.toReversed());
  if (conditionsSince(identity.createdUnder, frame).length > 0) return undefined;
  if (name === "pop" || name === "shift") return item(items[name]());
  return name === "reverse" ? copy(items.reverse()) : undefined;
}

export function includes(list: ListValue, wanted: Value, { node, frame }: Call): Value {
  if (isRef(wanted)) {
    const effect = `A placeholder is in no list, so ${quote(node)} is \`false\` for every instance.`;
    return frozen(plain(false), [wanted], node, frame, effect);
  }
  const known =
    !list.identity.open &&
    wanted.kind === "plain" &&
    contents(list).every((each) => each === list || each.kind === "plain");
  if (!known) return unknownFrom([list, wanted]);
  return computed(plain(list.items.some(({ value }) => isPlain(value, wanted.value))), [list, wanted]);
}

function asked(list: ListValue, name: string, call: Call): Value {
  const iterations = eachResult(list, call.args[0], call);
  const answers = iterations.map(({ result }) => result);
  const truths = answers.map(truthOf);
  let result = unknownFrom([list, ...answers]);
  if (!truths.includes(undefined)) {
    if (name === "findIndex") result = plain(truths.indexOf(true));
    else if (name === "find") result = iterations[truths.indexOf(true)]?.item ?? UNDEFINED;
    else if (name === "some" || name === "every") result = plain(truths[name](Boolean));
  }
  return answers.reduce(inheriting, result);
}
