import { computed, either, inheriting, interpolate, unknownFrom } from "../../values/derived";
import { type Call, step, valuesOf } from "../../values/frame";
import { locate } from "../../values/paths";
import { quote } from "../../values/places";
import { calleeOf } from "../../values/syntax";
import type { Entry, Member, Value } from "../../values/types";
import {
  contents,
  fieldOf,
  holdsRef,
  isRef,
  jsonOf,
  listOf,
  OPAQUE,
  objectOf,
  plain,
  stringOf,
  UNDEFINED,
  UNKNOWN,
} from "../../values/values";
import { callBuiltIn, loosePlaceholders } from "./built-ins";
import { counted, frozen, isCelObject, joinedText, throwing } from "./frozen";
import { eachResult, listMethod } from "./lists";
import { entriesOf, keysOf, replacing, setMember } from "./members";
import { binary, tested, unary } from "./operators";

/** A function of JavaScript's own. None of them makes a resource. */
export function callGlobal(name: string, call: Call): Value {
  const { node, frame } = call;
  const args = valuesOf(call);
  const [first = UNDEFINED] = args;
  switch (name) {
    case "String":
      return joinedText([first], node, frame);
    case "String.raw": {
      const pieces = fieldOf(first, "raw") ?? first;
      if (pieces.kind !== "list" || pieces.identity.open) return callBuiltIn(name, call);
      return interpolate(
        pieces.items.flatMap(({ value }, index) => (index > 0 ? [args[index] ?? plain(""), value] : value)),
      );
    }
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
      return loosePlaceholders(first).length > 0
        ? throwing(loosePlaceholders(first), node, frame, "A placeholder cannot be cloned, so rendering throws.")
        : cloned(first, frame);
    case "Object.assign":
      return assigned(first, call);
    case "Object.fromEntries":
      return fromEntries(first, call);
    case "Array.isArray":
      return isArray(first);
    case "Array.from":
      return arrayFrom(first, call);
    case "Array":
      return args.length === 1 ? counted(first, call) : listOf([...call.args], frame.conditions);
    case "JSON.stringify":
      return stringified(first, call);
    case "require": {
      const specifier = stringOf(first);
      return specifier ? frame.machine.evaluator.moduleAt(specifier, node.getSourceFile().fileName) : UNKNOWN;
    }
    case "Object.hasOwn":
    case "Object.prototype.hasOwnProperty.call":
      return binary("in", args[1] ?? UNDEFINED, first, node, frame);
    default:
      return NUMERIC.test(name) ? numeric(name, call) : callBuiltIn(name, call);
  }
}

const NUMERIC = /^(Math\.\w+|Number|(Number\.)?parse(Int|Float))$/;

const ON_CONSTANTS: Readonly<Record<string, (...args: never[]) => number>> = {
  Number,
  parseInt: Number.parseInt,
  "Number.parseInt": Number.parseInt,
  ...Object.fromEntries(
    (["min", "max", "floor", "ceil", "round"] as const).map((name) => [`Math.${name}`, Math[name]]),
  ),
};

function numeric(name: string, call: Call): Value {
  const args = valuesOf(call);
  if (args.some(holdsRef)) {
    const effect = `A placeholder is no number, so ${quote(call.node)} is \`NaN\` in the RGD.`;
    return frozen(plain(Number.NaN), args, call.node, call.frame, effect);
  }
  const constants = args.flatMap((each) => (each.kind === "plain" ? [each.value] : []));
  const operation = constants.length === args.length ? ON_CONSTANTS[name] : undefined;
  return args.reduce(inheriting, operation ? plain(Reflect.apply(operation, undefined, constants)) : unknownFrom(args));
}

function cloned(value: Value, frame: Call["frame"]): Value {
  const copy = (entry: Entry): Entry => ({ ...entry, value: step(frame, OPAQUE, () => cloned(entry.value, frame)) });
  if (value.kind === "list" && !value.identity.collection)
    return inheriting(listOf(value.items.map(copy), frame.conditions, value.identity.open), value);
  if (value.kind !== "object") return value;
  const entries = [...value.entries].map(([key, entry]): Member => [key, copy(entry)]);
  return inheriting(objectOf(entries, frame.conditions, value.identity.open), value);
}

function isArray(value: Value): Value {
  if (value.kind === "either") return either(value.options.map(isArray));
  return value.kind === "unknown" || value.kind === "api"
    ? unknownFrom([value])
    : plain(value.kind === "list" && !value.identity.collection);
}

function assigned(target: Value, { args, frame }: Call): Value {
  for (const { value, node } of args.slice(1)) {
    const { entries, open } = entriesOf(value, node, frame);
    for (const [key, entry] of entries)
      setMember(
        target,
        plain(key),
        replacing(target.kind === "object" ? target.entries.get(key) : undefined, entry),
        frame,
      );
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

function arrayFrom(source: Value, call: Call): Value {
  const { frame, args } = call;
  const length = fieldOf(source, "length");
  const copy =
    source.kind === "list"
      ? inheriting(listOf([...source.items], frame.conditions, source.identity.open), source)
      : source;
  const list = length ? counted(length, call) : copy;
  if (!args[1]) return list;
  if (list.kind === "list") return listMethod(list, "map", { ...call, args: args.slice(1) });
  eachResult(list, args[1], call, { form: "count", source: args[0]?.node });
  return inheriting(OPAQUE, list);
}

/** A proxy is a function, which JSON leaves out. A string that holds its marker survives. */
function stringified(value: Value, call: Call): Value {
  const { node, frame } = call;
  const json = valuesOf(call).length === 1 ? jsonOf(value) : undefined;
  if (json !== undefined) return plain(json);
  const inside = contents(value);
  const held = new Set(inside.flatMap((each) => (each.kind === "text" || each.kind === "cel" ? each.parts : [])));
  const lost = loosePlaceholders(value);
  const cel = locate({ value, node }).find((each) => isCelObject(each.value))?.value;
  if (cel && lost.length === 0 && call.args[1]?.value.kind !== "function") {
    const effect =
      "A `Cel` expression is an object, so `JSON.stringify` writes its fields as text and kro never gives its value.";
    return frozen(OPAQUE, [cel], calleeOf(node), frame, effect, { fixes: undefined, loweredInStatus: false });
  }
  if (lost.length === 0)
    return held.size > 0 ? { kind: "text", parts: [UNKNOWN, computed(OPAQUE, [value])] } : computed(UNKNOWN, [value]);
  const effect = `\`JSON.stringify\` leaves placeholders out, so the text in the RGD lacks every value that is taken straight from the spec or a resource.`;
  return frozen(OPAQUE, lost, calleeOf(node), frame, effect, { fixes: undefined });
}
