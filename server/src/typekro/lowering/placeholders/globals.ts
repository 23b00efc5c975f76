import type ts from "typescript";
import { computed, either, faultsOf, inheriting, interpolate, unknownFrom } from "../../values/derived";
import { type Call, type Frame, valuesOf } from "../../values/frame";
import { quote } from "../../values/places";
import type { Value } from "../../values/types";
import {
  contents,
  fieldOf,
  holdsRef,
  isRef,
  listOf,
  OPAQUE,
  objectOf,
  plain,
  UNDEFINED,
  UNKNOWN,
} from "../../values/values";
import { frozen } from "./frozen";
import { eachResult, listMethod } from "./lists";
import { entriesOf, keysOf, setMember } from "./members";
import { tested, unary } from "./operators";

/** A function of JavaScript's own. None of them makes a resource. */
export function callGlobal(name: string, call: Call): Value {
  const { node, frame } = call;
  const args = valuesOf(call);
  const [first = UNDEFINED] = args;
  switch (name) {
    case "String":
      return interpolate([first]);
    case "Boolean":
      return isRef(first)
        ? tested(first, true, false, node, frame)
        : unary("!", unary("!", first, node, frame), node, frame);
    case "Object.keys":
    case "Object.values":
    case "Object.entries":
      return keysOf(first, node, frame, name.slice("Object.".length));
    case "Object.freeze":
      return first;
    case "structuredClone":
      if (!isRef(first)) return first;
      return frozen(OPAQUE, [first], node, frame, "A placeholder cannot be cloned, so rendering throws.", {
        rejected: true,
        fixes: undefined,
      });
    case "JSON.parse":
      return inheriting(unknownFrom(args), first);
    case "Object.assign":
      return assigned(first, call);
    case "Object.fromEntries":
      return fromEntries(first, call);
    case "Array.isArray":
      return isArray(first);
    case "Array.from":
      return arrayFrom(first, call);
    case "Array":
      return isRef(first) ? counted(first, call) : UNKNOWN;
    case "JSON.stringify":
      return stringified(first, call);
    case "btoa":
    case "Buffer.from":
    case "encodeURI":
    case "encodeURIComponent": {
      if (!holdsRef(first)) return inheriting(unknownFrom(args), first);
      const effect = `\`${name}\` encodes TypeKro's marker for the value, so an instance's own value is never encoded.`;
      return frozen(OPAQUE, [first], node, frame, effect);
    }
    default: {
      if (!/^(Math\.\w+|Number|(Number\.)?parse(Int|Float))$/.test(name)) return unknownFrom(args);
      if (!args.some(isRef)) return args.reduce(inheriting, unknownFrom(args));
      const effect = `A placeholder is no number, so ${quote(node)} is \`NaN\` in the RGD.`;
      return frozen(plain(Number.NaN), args, node, frame, effect);
    }
  }
}

/** `new` on a class of JavaScript's own. A set or a map stands as a list that may hold more. */
export function constructGlobal(name: string, args: readonly Value[], node: ts.Node, frame: Frame): Value {
  const [first = UNDEFINED] = args;
  if (name === "Array" && isRef(first)) return counted(first, { node, frame });
  if (name === "Set" && isRef(first) && !first.resource) {
    const effect = `The set holds one placeholder item while TypeKro renders, so the RGD has the bare list, repeats and all.`;
    return frozen(first, [first], node, frame, effect, { fixes: undefined });
  }
  return (name === "Set" || name === "Map") && first.kind === "list"
    ? inheriting(listOf([...first.items], frame.conditions, true), first)
    : unknownFrom(args);
}

function isArray(value: Value): Value {
  if (value.kind === "either") return either(value.options.map(isArray));
  return value.kind === "unknown" || value.kind === "api" ? unknownFrom([value]) : plain(value.kind === "list");
}

function assigned(target: Value, { args, frame }: Call): Value {
  for (const { value, node } of args.slice(1)) {
    const { entries, open } = entriesOf(value, node, frame);
    for (const [key, entry] of entries) setMember(target, plain(key), entry, frame);
    if (open && target.kind === "object") target.identity.open = true;
  }
  return target;
}

function fromEntries(pairs: Value, { node, frame }: Call): Value {
  if (pairs.kind !== "list") return inheriting(unknownFrom([pairs]), pairs);
  const object = objectOf([], frame.conditions, pairs.identity.open);
  for (const { value: pair } of pairs.items) {
    const [key, entry] = pair.kind === "list" ? pair.items : [];
    const value = inheriting(entry?.value ?? UNKNOWN, pair);
    setMember(object, key?.value ?? UNKNOWN, { node: entry?.node ?? node, key: key?.node, value }, frame);
  }
  return object;
}

function counted(length: Value, { node, frame }: { node: ts.Node; frame: Frame }): Value {
  const effect = `A placeholder is no length, so ${quote(node)} does not follow an instance's count.`;
  return frozen(UNKNOWN, [length], node, frame, effect, { fixes: undefined });
}

const MOST_COUNTED = 200;

function arrayFrom(source: Value, call: Call): Value {
  const { node, frame, args } = call;
  const length = fieldOf(source, "length");
  let list = source;
  if (length && (isRef(length) || faultsOf(length).length > 0)) list = counted(length, call);
  else if (length?.kind === "plain" && Number(length.value) <= MOST_COUNTED) {
    const items = Array.from({ length: Number(length.value) }, () => ({ value: UNDEFINED, node }));
    list = listOf(items, frame.conditions);
  } else if (length) list = UNKNOWN;
  if (!args[1]) return list;
  if (list.kind === "list") return listMethod(list, "map", { ...call, args: args.slice(1) });
  eachResult(list, args[1], call, "count", args[0]?.node);
  return inheriting(OPAQUE, list);
}

/** A proxy is a function, which JSON leaves out. A string that holds its marker survives. */
function stringified(value: Value, { node, frame }: Call): Value {
  const inside = contents(value);
  const held = new Set(inside.flatMap((each) => (each.kind === "text" || each.kind === "cel" ? each.parts : [])));
  const entries = inside.flatMap((each) =>
    each.kind === "object" ? [...each.entries.values()] : each.kind === "list" ? each.items : [],
  );
  const lost = [value, ...entries.map((entry) => entry.value)].filter(isRef);
  if (lost.length === 0)
    return held.size > 0 ? { kind: "text", parts: [UNKNOWN, computed(OPAQUE, [value])] } : computed(UNKNOWN, [value]);
  const effect = `\`JSON.stringify\` leaves placeholders out, so the text in the RGD lacks every value that is taken straight from the spec or a resource.`;
  return frozen(OPAQUE, lost, node.expression, frame, effect, { fixes: undefined });
}
