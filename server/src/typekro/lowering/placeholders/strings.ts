import { computed, inheriting, interpolate, unknownFrom } from "../../values/derived";
import { type Call, valuesOf } from "../../values/frame";
import { quote } from "../../values/places";
import { calleeName } from "../../values/syntax";
import type { Primitive, Value } from "../../values/types";
import { isRef, listOf, OPAQUE, plain, stringOf, UNDEFINED, UNKNOWN } from "../../values/values";
import { frozen } from "./frozen";

/** These are safe to run on constants: they are pure, and their results are no longer than their inputs. */
const PURE =
  /^(to(Upper|Lower)Case|trim(Start|End)?|slice|substring|charAt|at|includes|(starts|ends)With|(lastI|i)ndexOf|split|toString)$/;

const KEEPS_MARKERS = /^(toString|valueOf|trim(Start|End)?|normalize)$/;
const SPOILS_MARKERS = /^(to(Locale)?(Upper|Lower)Case|slice|substring|substr|pad(Start|End)|charAt|at)$/;

export function stringMethod(receiver: Value, name: string, call: Call): Value {
  const args = valuesOf(call);
  if (name === "concat") return interpolate([receiver, ...args]);
  if (receiver.kind === "plain") return computed(onConstant(receiver.value, name, call), [receiver]);
  if (KEEPS_MARKERS.test(name)) return receiver;
  const refs = receiver.kind === "text" ? receiver.parts.filter(isRef) : [];
  const { node, frame } = call;
  const replaces = name.startsWith("replace");
  if (
    refs.length > 0 &&
    (SPOILS_MARKERS.test(name) || (replaces && args[0]?.kind === "pattern" && spoils(args[0].source)))
  ) {
    const effect = `\`.${name}\` works on TypeKro's marker for the value, not on the value, so the RGD holds a damaged marker or loses the operation.`;
    return frozen(OPAQUE, [receiver], calleeName(node) ?? node, frame, effect);
  }
  return inheriting(unknownFrom([receiver, ...args]), receiver);
}

/** Whether a pattern is meant for characters that the value may hold, as opposed to a word in the text around it. */
const spoils = (pattern: string): boolean =>
  !/^\/\^?[\w :=@%{}\\-]*[A-Za-z]{3}[\w :=@%{}\\-]*\$?\/\w*$/.test(pattern) && !/^\/(\^|\\[sn]|.*\$\/)/.test(pattern);

function onConstant(receiver: Primitive, name: string, call: Call): Value {
  const args = valuesOf(call);
  const [pattern, replacement] = args;
  if (receiver === undefined || receiver === null) return UNDEFINED;
  const text = String(receiver);
  if (name.startsWith("replace") && replacement && isRef(replacement)) {
    const effect = `\`.${name}\` takes a placeholder for a function and calls it, so the RGD holds \`undefined\` in its place.`;
    return frozen(OPAQUE, [replacement], call.args[1]?.node ?? call.node, call.frame, effect, { fixes: undefined });
  }
  if (name === "replace" && replacement && stringOf(pattern)) {
    const at = text.indexOf(stringOf(pattern) ?? "");
    const after = at + (stringOf(pattern)?.length ?? 0);
    return at < 0 ? plain(text) : interpolate([plain(text.slice(0, at)), replacement, plain(text.slice(after))]);
  }
  if (args.some(isRef) && /^(includes|(starts|ends)With|repeat|padStart|padEnd)$/.test(name)) {
    const effect = `${quote(call.node)} is computed once, on a placeholder, so it is the same for every instance.`;
    return frozen(UNKNOWN, args, call.node, call.frame, effect);
  }
  const constants = args.flatMap((each) => (each.kind === "plain" ? [each.value] : []));
  if (!PURE.test(name) || constants.length < args.length) return unknownFrom(args);
  const result: Primitive | string[] = Reflect.apply(Reflect.get(String.prototype, name), text, constants);
  if (!Array.isArray(result)) return computed(plain(result), args);
  const items = result.map((each) => ({ value: plain(each), node: call.node }));
  return listOf(items, call.frame.conditions);
}
