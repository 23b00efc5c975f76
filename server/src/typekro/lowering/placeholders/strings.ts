import { computed, inheriting, interpolate, unknownFrom } from "../../values/derived";
import { type Call, valuesOf } from "../../values/frame";
import { quote } from "../../values/places";
import { calleeName } from "../../values/syntax";
import type { Primitive, Value } from "../../values/types";
import {
  holdsRef,
  isNullish,
  isRef,
  listOf,
  OPAQUE,
  plain,
  soleOf,
  stringOf,
  UNDEFINED,
  UNKNOWN,
} from "../../values/values";
import { frozen } from "./frozen";
import { isSpeltOut, marked, seeksMarker } from "./markers";
import { flagsOf, type Match, matchesOf, patternFor } from "./patterns";
import { notFollowed } from "./unknown-call";

/** These are safe to run on constants: they are pure, and their results are no longer than their inputs. */
const PURE =
  /^(to(Upper|Lower)Case|trim(Start|End)?|slice|substr(ing)?|charAt|at|includes|(starts|ends)With|(lastI|i)ndexOf|toString)$/;
const GROWS = /^(repeat|pad(Start|End))$/;
const MOST_GROWTH = 100;

const KEEPS_MARKERS = /^(toString|valueOf|trim(Start|End)?|normalize)$/;
const SPOILS_MARKERS =
  /^(to(Locale)?(Upper|Lower)Case|slice|substring|substr|pad(Start|End)|charAt|charCodeAt|codePointAt|at)$/;
const SEARCHES = /^(includes|(starts|ends)With|(lastI|i)ndexOf|match|matchAll|search|localeCompare)$/;
const CUTS = /^(split|replace|replaceAll)$/;

export function stringMethod(receiver: Value, name: string, call: Call): Value {
  const args = valuesOf(call);
  const [first = UNDEFINED, second = UNDEFINED] = args;
  const { node, frame } = call;
  if (isNullish(receiver)) return inheriting(UNDEFINED, receiver);
  if (name === "concat") return interpolate([receiver, ...args]);
  if (name.startsWith("replace") && isRef(second)) {
    const effect = `\`.${name}\` takes a placeholder for a function and calls it, so the RGD holds \`undefined\` in its place.`;
    return frozen(OPAQUE, [second], call.args[1]?.node ?? node, frame, effect, { fixes: undefined });
  }
  if (args.some(isRef) && (SEARCHES.test(name) || GROWS.test(name) || PURE.test(name))) return sameForAll(args, call);
  if (receiver.kind === "plain")
    return inheriting(onConstant(receiver.value, name, call), computed(UNKNOWN, [receiver]));
  if (KEEPS_MARKERS.test(name)) return receiver;
  if (holdsRef(receiver) && SEARCHES.test(name)) return searched(receiver, name, first, call);
  if (holdsRef(receiver) && (SPOILS_MARKERS.test(name) || (CUTS.test(name) && isForValue(first, receiver)))) {
    const effect = `\`.${name}\` works on TypeKro's marker for the value, not on the value, so the RGD holds a damaged marker or loses the operation.`;
    return frozen(OPAQUE, [receiver], calleeName(node) ?? node, frame, effect);
  }
  const result = CUTS.test(name) && isSpeltOut(receiver) ? cut(receiver, name, call) : undefined;
  return inheriting(result ?? notFollowed([receiver, ...args], call), computed(UNKNOWN, [receiver]));
}

/** A method of a regular expression. */
export function patternMethod(pattern: Value & { kind: "pattern" }, name: string, call: Call): Value {
  const [subject = UNDEFINED] = valuesOf(call);
  if (holdsRef(subject)) return searched(subject, name, pattern, call);
  const text = stringOf(subject);
  // With `g`, each call of `exec` goes on from the last.
  const known = text !== undefined && (name === "test" || (name === "exec" && !flagsOf(pattern.source).includes("g")));
  return inheriting(known ? matched(pattern.source, text, name, call) : unknownFrom([subject]), subject);
}

function sameForAll(inputs: readonly Value[], { node, frame }: Call, answer = UNKNOWN): Value {
  const effect = `${quote(node)} is computed once, on a placeholder, so it is the same for every instance.`;
  return frozen(answer, inputs, node, frame, effect);
}

/** A search in text that holds a reference. The author's own part of the text may settle it. */
function searched(subject: Value, name: string, wanted: Value, call: Call): Value {
  const { text, constant } = marked(subject);
  const needle = stringOf(wanted);
  const source = wanted.kind === "pattern" ? wanted.source : needle;
  if (source === undefined || !(isRef(subject) || isSpeltOut(subject))) return notFollowed([subject], call);
  if (seeksMarker(source)) return OPAQUE;
  if (needle === undefined) {
    const answer = name === "test" ? matched(source, text, name, call) : UNKNOWN;
    const head = constant.split("\n")[0] ?? "";
    if (name === "test" && !source.includes("$") && head && matchesOf(source, head)?.length) return plain(true);
    return sameForAll([subject], call, answer);
  }
  const lines = constant.split("\n");
  const edge = (name === "startsWith" ? lines[0] : lines.at(-1)) ?? "";
  if (name === "startsWith" || name === "endsWith") {
    const settled = edge[name](needle) || !needle[name](edge);
    return settled ? plain(edge[name](needle)) : sameForAll([subject], call, plain(false));
  }
  if (name !== "includes") return name === "localeCompare" ? UNKNOWN : sameForAll([subject], call);
  return lines.some((line) => line.includes(needle))
    ? plain(true)
    : sameForAll([subject], call, plain(text.includes(needle)));
}

/** Whether a pattern is meant for characters that the value may hold, as opposed to the text around it. */
function isForValue(pattern: Value, receiver: Value): boolean {
  const text = stringOf(pattern);
  // With no text round the value, a pattern can be for nothing else, unless it lays out lines or fills a template.
  const wanted = pattern.kind === "pattern" ? pattern.source : text;
  if (isRef(soleOf(receiver)) && wanted && !seeksMarker(wanted) && !/\\[snrt]|[\s{%]|^\/\^\/|^[A-Z_]+$/.test(wanted))
    return true;
  if (text !== undefined)
    return /^[._]?$/.test(text) || (/^\S$/.test(text) && !marked(receiver).constant.includes(text));
  if (pattern.kind !== "pattern" || seeksMarker(pattern.source)) return false;
  const { source } = pattern;
  return (
    !/^\/\^?[\w :=@%{}\\-]*[A-Za-z]{3}[\w :=@%{}\\-]*\$?\/\w*$/.test(source) && !/^\/(\^|\\[snr{]|.*\$\/)/.test(source)
  );
}

const listed = (values: readonly Value[], { node, frame }: Call): Value =>
  listOf(
    values.map((value) => ({ value, node })),
    frame.conditions,
  );

function onConstant(receiver: Primitive, name: string, call: Call): Value {
  const args = valuesOf(call);
  const [first] = args;
  const text = String(receiver);
  if (CUTS.test(name)) return cut(plain(text), name, call) ?? notFollowed(args.filter(holdsRef), call);
  if (first?.kind === "pattern") return matched(first.source, text, name, call);
  const constants = args.flatMap((each) => (each.kind === "plain" ? [each.value] : []));
  const runs =
    PURE.test(name) ||
    (GROWS.test(name) &&
      Number(constants[0]) >= 0 &&
      Number(constants[0]) * text.length <= MOST_GROWTH ** 2 &&
      Number(constants[0]) <= MOST_GROWTH);
  if (!runs || constants.length < args.length || (typeof receiver === "number" && args.length > 0))
    return notFollowed(args, call);
  return computed(plain(Reflect.apply(Reflect.get(String.prototype, name), text, constants)), args);
}

function matched(pattern: string, text: string, name: string, call: Call): Value {
  const matches = matchesOf(pattern, text);
  const [first] = matches ?? [];
  if (!matches || name === "matchAll" || pattern.includes("(?<")) return UNKNOWN;
  if (name === "test") return plain(!!first);
  if (name === "search") return plain(first?.start ?? -1);
  const texts = flagsOf(pattern).includes("g") ? matches.map(({ groups }) => groups[0]) : (first?.groups ?? []);
  return first ? listed(texts.map(plain), call) : plain(null);
}

/** `split`, `replace` or `replaceAll`, or nothing if its pattern is not known. */
function cut(receiver: Value, name: string, call: Call): Value | undefined {
  const [pattern, second] = valuesOf(call);
  const { text, restore } = marked(receiver);
  const word = stringOf(pattern);
  const source = pattern?.kind === "pattern" ? pattern.source : word === undefined ? undefined : patternFor(word);
  const all = source && matchesOf(source, text);
  if (!all || (name === "split" && all.some(({ groups }) => groups.length > 1))) return undefined;
  const inside = ({ start, end }: Match) => start < end || (start > 0 && end < text.length);
  const matches =
    name === "split"
      ? all.filter(inside)
      : name === "replace" && !flagsOf(source).includes("g")
        ? all.slice(0, 1)
        : all;
  const between = [...matches, undefined].map((match, index) =>
    restore(text.slice(matches[index - 1]?.end, match?.start)),
  );
  if (name === "split") {
    const limit = second?.kind === "plain" ? Number(second.value) : undefined;
    return second && limit === undefined ? undefined : listed(between.slice(0, limit), call);
  }
  const replaced = ({ groups }: Match): Value => {
    const args = groups.map((each) => ({ value: each === undefined ? UNDEFINED : restore(each), node: call.node }));
    if (second?.kind === "function") return call.frame.machine.evaluator.callClosure(second, args, call.frame);
    const template = stringOf(second);
    if (template === undefined || !/\$[$&\d<`']/.test(template)) return second ?? UNDEFINED;
    if (/\$[<`']/.test(template)) return UNKNOWN;
    const expand = (whole: string, key: string) =>
      key === "$"
        ? "$"
        : key === "&"
          ? (groups[0] ?? "")
          : Number(key) < groups.length
            ? (groups[Number(key)] ?? "")
            : whole;
    return restore(template.replace(/\$([$&1-9])/g, expand));
  };
  return interpolate(between.flatMap((piece, index) => (matches[index] ? [piece, replaced(matches[index])] : [piece])));
}
