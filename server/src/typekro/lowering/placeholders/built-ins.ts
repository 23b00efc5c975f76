import ts from "typescript";
import { code } from "../../../text/words";
import { computed, faultsOf, interpolate, unknownFrom } from "../../values/derived";
import { type Call, valuesOf } from "../../values/frame";
import { calleeName, calleeOf } from "../../values/syntax";
import type { ListValue, Value } from "../../values/types";
import {
  contents,
  holdsRef,
  isRef,
  jsonOf,
  listOf,
  OPAQUE,
  objectOf,
  plain,
  soleOf,
  stringOf,
  UNDEFINED,
  UNKNOWN,
} from "../../values/values";
import { conditionOf, reportLostCheck } from "../control-flow/conditions";
import { newCollection } from "./collections";
import { counted, frozen, throwing } from "./frozen";
import { marked } from "./markers";
import { callUnknown, noteUnchecked, notFollowed } from "./unknown-call";
import { newUrl } from "./urls";

// The functions and classes of JavaScript and Node that need a value itself, and can do nothing with a placeholder.

const GLOBALS = new Set(
  `Object Array JSON Math String Number Boolean BigInt Buffer Date Error TypeError RangeError Map Set RegExp TextEncoder
  URL URLSearchParams console crypto require parseInt parseFloat isNaN isFinite atob btoa encodeURI encodeURIComponent
  decodeURI decodeURIComponent escape Intl Proxy structuredClone`.split(/\s+/),
);

/** Those whose exports stand as globals of their own, and what goes before their names. */
const MODULES = new Map([
  ...["assert", "crypto", "fs", "module", "net", "path", "querystring", "semver", "slugify", "util", "zlib"].map(
    (name) => [name, name] as const,
  ),
  ["assert/strict", "assert"],
  ["path/posix", "path"],
  ["buffer", ""],
  ["url", ""],
  ["js-yaml", "yaml"],
  ["yaml", "yaml"],
]);

const builtIn = (name: string): Value => ({ kind: "api", owner: "global", name });

export const globalNamed = (name: string): Value | undefined => (GLOBALS.has(name) ? builtIn(name) : undefined);

/** Without a name, the module itself. */
export function builtInExport(specifier: string, name = "default"): Value | undefined {
  const [library = "", single = name] = specifier.replace(/\.js$/, "").split(/[/.]/);
  if (/^(lodash(-es)?|change-case|es-toolkit)$/.test(library))
    return builtIn(single === "default" ? "words" : `words.${single}`);
  const prefix = MODULES.get(specifier.replace(/^node:/, ""));
  return prefix === undefined ? undefined : builtIn([prefix, name === "default" ? "" : name].filter(Boolean).join("."));
}

const ENCODES =
  /^(btoa|escape|Buffer\.from|encodeURI(Component)?|URLSearchParams|querystring\.(stringify|encode|escape))$/;
const READS =
  /^(atob|decodeURI(Component)?|isNaN|isFinite|BigInt|RegExp|Date(\.\w+)?|Number\.is\w+|Buffer\.byteLength|URL\.\w+|Object\.is|words\.(\w+Case|to(Lower|Upper)|capitalize|truncate|deburr|pad(Start|End)?|(upper|lower)First)|Intl\.\w+|slugify|(crypto|fs|net|semver|zlib)\.\w+)$/;
/** These throw on a bare placeholder, and pass a marker in a string on. */
const NEEDS_STRING = /^(JSON\.parse|path\.[\w.]+|yaml\.\w+)$/;

const sawMarker = (name: string) =>
  `${code(name.replace(/^words\./, ""))} needs the value itself and gets TypeKro's placeholder, so rendering throws or every instance gets the same result.`;

/** A call, with or without `new`, of a built-in that has no meaning of its own here. */
export function callBuiltIn(name: string, call: Call): Value {
  const { node, frame } = call;
  const args = valuesOf(call);
  const [first = UNDEFINED, second] = args;
  const held = args.flatMap(contents).filter(holdsRef);
  const freeze = (effect: string) => frozen(OPAQUE, held, node, frame, effect, { fixes: undefined });
  if (name.startsWith("words") && !READS.test(name)) return callUnknown(call);
  if (/^console\.|Error$/.test(name)) return UNKNOWN;
  if (name === "module.createRequire") return builtIn("require");
  if (name === "TextEncoder") return objectOf([["encode", { value: builtIn("Buffer.from"), node }]], [], true);
  if (/^crypto\.create(Hash|Hmac)$/.test(name)) return newHash(call);
  if (name.startsWith("Intl.") && ts.isNewExpression(node)) return builtIn("Intl");
  if (/^assert(\.ok)?$/.test(name) && call.args[0]) {
    reportLostCheck(conditionOf("if", call.args[0].node, first, frame, false), frame);
    return UNDEFINED;
  }
  if (held.length === 0) {
    if (/^URL(SearchParams)?$/.test(name) && args.every((each) => jsonOf(each) !== undefined)) return newUrl(call);
    const [source, flags] = [stringOf(first), second ? stringOf(second) : ""];
    if (name === "RegExp" && source && flags !== undefined) return { kind: "pattern", source: `/${source}/${flags}` };
    return { ...unknownFrom(args), faults: computed(UNKNOWN, args).faults };
  }
  if (ENCODES.test(name))
    return freeze(`${code(name)} encodes TypeKro's marker for the value, so an instance's own value is never encoded.`);
  if (name === "URL" && isRef(first) && !second)
    return throwing([first], node, frame, "A placeholder is no URL, so `new URL` throws while TypeKro renders.");
  // The host is put in lower case, which damages a marker. The rest of a URL is kept.
  const inHost = name === "URL" && (second ? holdsRef(second) : !/^[^\n]*\/\/[^\n/]*\//.test(marked(first).constant));
  const isTakenApart =
    /^path\.(posix\.)?((base|dir|ext)name|parse)$/.test(name) && first.kind === "text" && isRef(soleOf(first));
  const isFormatted = name === "util.format" && args.some(isRef);
  if (inHost || isTakenApart || isFormatted || READS.test(name)) return freeze(sawMarker(name));
  const bare = name.startsWith("yaml.") ? loosePlaceholders(first) : args.filter(isRef);
  if (NEEDS_STRING.test(name) && bare.length > 0) {
    const effect = `${code(name)} does not take a placeholder, so rendering throws. It takes one inside a template literal.`;
    return throwing(bare, calleeOf(node), frame, effect);
  }
  return /^path\.(posix\.)?join$/.test(name)
    ? interpolate([...args.flatMap((each) => [each, plain("/")]), UNKNOWN])
    : notFollowed(args, call);
}

/** The references that stand by themselves in a value, and not inside a string. */
export function loosePlaceholders(value: Value): Value[] {
  const entries = contents(value).flatMap((each) =>
    each.kind === "object" ? [...each.entries.values()] : each.kind === "list" ? each.items : [],
  );
  return [value, ...entries.map((entry) => entry.value)].filter(isRef);
}

/** `new` on one of JavaScript's own classes. */
export function constructGlobal(name: string, call: Call): Value {
  const [first = UNDEFINED] = valuesOf(call);
  if (name === "Array") return counted(first, call);
  if (name === "Proxy") {
    // Unlike a table, it may answer to any key.
    noteUnchecked(
      calleeOf(call.node),
      "A `Proxy` is not followed, so what is read through it was not checked.",
      call.frame,
    );
    return OPAQUE;
  }
  if (name === "Set" && isRef(first) && !first.resource) {
    const effect = `The set holds one placeholder item while TypeKro renders, so the RGD has the bare list, repeats and all.`;
    return frozen(first, [first], call.node, call.frame, effect, { fixes: undefined });
  }
  return name === "Set" || name === "Map" ? newCollection(name, call) : callBuiltIn(name, call);
}

/** A hash is the list of what it has been given. */
function newHash(call: Call): Value {
  const hash = listOf([], call.frame.conditions, true);
  hash.identity.collection = "Hash";
  return hashMethod(hash, "update", { ...call, args: call.args.slice(1) });
}

export function hashMethod(hash: ListValue, name: string, { node, frame, args: [data] }: Call): Value {
  if (name !== "update")
    return hash.items.some(({ value }) => faultsOf(value).length) ? computed(OPAQUE, [hash]) : unknownFrom([hash]);
  if (!data) return hash;
  const input = computed(UNKNOWN, [data.value]);
  const effect =
    "This hashes TypeKro's placeholder and not the value, so rendering throws or every instance gets the same digest.";
  const live = contents(data.value).some((each) => isRef(each) || each.from?.some(isRef));
  const value = live ? frozen(OPAQUE, [input], calleeName(node) ?? node, frame, effect, { fixes: undefined }) : input;
  hash.items.push({ value, node });
  return hash;
}
