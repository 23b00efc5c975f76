import ts from "typescript";
import { code } from "../text/words";
import { type Call, callClosure, callUnknown, callValue, valuesOf } from "./calls";
import { type Frame, report, under } from "./frame";
import { guardOf, isTestedInText, written } from "./guards";
import { iterate, spreadItems, type Turn } from "./iteration";
import { indexed } from "./members";
import { frozen } from "./operators";
import { bare, calleeName, quote } from "./syntax";
import {
  computed,
  contents,
  type Entry,
  inheriting,
  interpolate,
  isRef,
  type ListValue,
  listOf,
  OPAQUE,
  plain,
  type Ref,
  refName,
  refsBehind,
  slipsOf,
  truthOf,
  UNDEFINED,
  UNKNOWN,
  unknownFrom,
  type Value,
} from "./values";

const receiverNode = ({ node }: Call): ts.Node =>
  (bare(node.expression) as Partial<ts.PropertyAccessExpression>).expression ?? node;

/** Calls `callback` for each turn of a loop over `list`. `form` is `count` for a loop that TypeKro does not lower. */
export function eachResult(
  list: Value,
  callback: Entry | undefined,
  call: Call,
  form?: "count",
  source = receiverNode(call),
) {
  const closure = callback?.value.kind === "function" ? callback.value : undefined;
  const own = call.frame.own && !!callback && closure?.node === bare(callback.node);
  return iterate(list, source, call.frame, closure?.node.parameters[0]?.name).map((turn): Turn & { result: Value } => {
    const guards = turn.guards.map((guard) => (form && guard.nature === "loop" ? { ...guard, form } : guard));
    const frame = under(call.frame, ...guards);
    const args = [turn.item, turn.index].map((value) => ({ value, node: source }));
    const result = closure
      ? callClosure(closure, args, frame, own)
      : callValue(callback?.value ?? UNKNOWN, { ...call, args, frame });
    return { ...turn, result };
  });
}

const madeCount = ({ run }: Frame): number => run?.rendering.resources.length ?? 0;

/** A method of TypeKro's proxy. It has a few list methods, which see one item, and answers `undefined` to the rest. */
export function referenceMethod(ref: Ref, name: string, call: Call): Value {
  const { node, frame, args } = call;
  if (name === "toString" || name === "valueOf") return interpolate([ref]);
  if (ref.resource) return computed(OPAQUE, [ref]);
  if (name === "orValue") return { ...ref, defaulted: true };
  if (!["map", "flatMap", "forEach", "filter", "some", "every"].includes(name)) {
    const effect = `A placeholder has no \`${name}\`, so ${quote(node)} gives \`undefined\`: the field is missing, or rendering throws.`;
    return frozen(UNDEFINED, [ref], node, frame, effect);
  }
  const before = madeCount(frame);
  const [turn] = eachResult(ref, args[0], call, name === "flatMap" ? "count" : undefined);
  if (name === "forEach" || !turn) return UNDEFINED;
  // The resources of a collection: TypeKro translates what the status asks of them.
  if (madeCount(frame) > before) return OPAQUE;
  if (name === "map" && isRef(turn.result) && turn.result.path.join() === refsBehind(turn.item)[0]?.path.join())
    return ref;
  if (name === "some" || name === "every") {
    return frozen(
      UNKNOWN,
      [ref],
      node,
      frame,
      `${quote(node)} looks at one placeholder item, so its answer is the same for every instance.`,
    );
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
    const result = listOf([], frame.guards, open);
    for (const turn of eachResult(list, args[0], call)) {
      const value = written(
        UNDEFINED,
        turn.result,
        frame.guards,
        under(frame, ...turn.guards.filter(({ taken }) => taken)),
        "value",
      );
      if (name === "flatMap" && value.kind === "list") spreadItems(result, value, node);
      else result.items.push({ value, node });
    }
    return result;
  }
  if (list.kind !== "list")
    return inheriting(name.startsWith("with") ? unknownFrom([list]) : unknownOf(list, call), list);
  if (name === "push" || name === "unshift") return add(list, name, call);
  if (name === "concat" || name === "flat")
    return concatenated(list, name === "flat" ? list.items : [{ value: list, node }, ...args], call);
  if (name === "filter") return filtered(list, call);
  if (name === "reduce") return reduced(list, call);
  const spread = list.items.find(
    ({ value }) => isRef(value) && value.path.at(-1) === "$item" && value.trail.length === 1,
  );
  if (spread && [...KEEPS_ITEMS, "join"].includes(name)) {
    const effect = `The spread list is one placeholder item while TypeKro renders, so \`.${name}\` is lost.`;
    return frozen(OPAQUE, [list], calleeName(node) ?? node, frame, effect);
  }
  const dropped = name === "join" && optionalItemFiltered(list, call);
  if (dropped) {
    const effect = `\`.filter\` keeps the placeholder, so an instance without ${code(refName(dropped))} gets an empty string for the whole text.`;
    return frozen(OPAQUE, [dropped], calleeName(node) ?? node, frame, effect, { fixes: undefined });
  }
  if (name === "join" && !open) {
    const separator = args[0]?.value ?? plain(",");
    return inheriting(
      interpolate(list.items.flatMap(({ value }, index) => (index > 0 ? [separator, value] : [value]))),
      list,
    );
  }
  if ((name === "includes" || name === "has") && args[0]) return includes(list, args[0].value, call);
  if (name === "get" && args[0] && isRef(args[0].value)) return indexed(list, args[0].value, node, frame);
  if (ASKS_ITEMS.includes(name)) return asked(list, name, call);
  if (name === "entries") {
    const pair = (item: Entry, index: number) => ({
      node,
      value: listOf([{ node, value: plain(index) }, item], frame.guards),
    });
    return listOf(list.items.map(pair), frame.guards, open);
  }
  if (KEEPS_ITEMS.includes(name)) return inheriting(listOf([...list.items], frame.guards, true), list);
  list.identity.open = true;
  return unknownFrom([list]);
}

/** The optional field in `[a, spec.b].filter(Boolean)`. */
function optionalItemFiltered({ items }: ListValue, call: Call): Ref | undefined {
  const receiver = bare(receiverNode(call));
  if (!ts.isCallExpression(receiver) || calleeName(receiver)?.text !== "filter") return undefined;
  return items
    .map(({ value }) => value)
    .filter(isRef)
    .find((ref) => ref.optional && !ref.defaulted && !isTestedInText(ref, call.frame));
}

const unknownOf = (receiver: Value, call: Call): Value =>
  valuesOf(call).some(({ kind }) => kind === "function" || kind === "object" || kind === "ref" || kind === "text")
    ? unknownFrom([receiver, callUnknown(call)])
    : unknownFrom([receiver]);

function add(list: ListValue, name: string, { args, frame }: Call): Value {
  const items = [...args];
  const { slips } = written(UNDEFINED, listOf(items, frame.guards), list.identity.born, frame, "value");
  const guards = frame.guards.filter((guard) => !list.identity.born.includes(guard));
  const asIs =
    items.every(({ value }) => isRef(value) && value.path.at(-1) === "$item") &&
    guards.every(({ nature }) => nature === "loop");
  const marked = items.map((item) => ({
    ...item,
    value: asIs ? item.value : inheriting(item.value, { ...UNKNOWN, slips }),
  }));
  list.items.splice(name === "push" ? list.items.length : 0, 0, ...marked);
  list.identity.open ||= guards.some(({ taken }) => taken === undefined);
  return UNKNOWN;
}

function concatenated(list: ListValue, parts: readonly Entry[], { node, frame }: Call): Value {
  const result = listOf([], frame.guards, list.identity.open);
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
  const result = listOf([], call.frame.guards, list.identity.open);
  for (const [index, { result: answer, item }] of eachResult(list, call.args[0], call).entries()) {
    const truth = truthOf(answer);
    const node = list.items[index]?.node ?? call.node;
    // An item that is left out for a wrong reason still has to carry that reason to the RGD.
    const computedAnswer = guardOf("if", node, answer, call.frame).nature === "computed";
    if (truth !== false || computedAnswer || slipsOf(item).length > 0) {
      result.items.push({ node, value: computedAnswer ? inheriting(item, answer) : item });
    }
    result.identity.open ||= truth === undefined;
  }
  return result;
}

function reduced(list: ListValue, call: Call): Value {
  const [callback, initial] = valuesOf(call);
  if (callback?.kind !== "function" || !initial || list.identity.open) return unknownFrom([list, callUnknown(call)]);
  return list.items.reduce(
    (value, item) => callClosure(callback, [{ value, node: call.node }, item], call.frame),
    initial,
  );
}

function includes(list: ListValue, wanted: Value, { node, frame }: Call): Value {
  if (isRef(wanted)) {
    return frozen(
      plain(false),
      [wanted],
      node,
      frame,
      `A placeholder is in no list, so ${quote(node)} is \`false\` for every instance.`,
    );
  }
  const known =
    !list.identity.open &&
    wanted.kind === "plain" &&
    contents(list).every((each) => each === list || each.kind === "plain");
  if (!known) return unknownFrom([list, wanted]);
  return computed(plain(list.items.some(({ value }) => value.kind === "plain" && value.value === wanted.value)), [
    list,
    wanted,
  ]);
}

function asked(list: ListValue, name: string, call: Call): Value {
  const turns = eachResult(list, call.args[0], call);
  const answers = turns.map(({ result }) => result);
  const truths = answers.map(truthOf);
  let result = unknownFrom([list, ...answers]);
  if (!truths.includes(undefined)) {
    if (name === "find") result = turns[truths.indexOf(true)]?.item ?? UNDEFINED;
    else if (name === "some" || name === "every") result = plain(truths[name](Boolean));
  }
  return answers.reduce(inheriting, result);
}
