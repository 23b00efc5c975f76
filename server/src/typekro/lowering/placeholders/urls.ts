import { computed, faultsOf, unknownFrom } from "../../values/derived";
import { type Call, type Frame, valuesOf } from "../../values/frame";
import { calleeName } from "../../values/syntax";
import type { Entry, ListValue, Value } from "../../values/types";
import { holdsRef, listOf, OPAQUE } from "../../values/values";
import { frozen } from "./frozen";

// A `URL` or a `URLSearchParams` that starts from constants is the list of what is then put into it.

export function newUrl({ frame }: Call): Value {
  const url = listOf([], frame.conditions, true);
  url.identity.collection = "URL";
  return url;
}

/** Any part of it, or the whole as text. */
export const textOfUrl = (url: ListValue): Value =>
  url.items.some(({ value }) => faultsOf(value).length) ? computed(OPAQUE, [url]) : unknownFrom([url]);

/** `isKept` is for a part that takes a marker as it is. */
export function putInUrl(url: ListValue, { value, node }: Entry, isKept: boolean, frame: Frame): void {
  const effect = "A URL checks and encodes TypeKro's marker for the value, and never an instance's own value.";
  const lost = holdsRef(value) && !isKept && frozen(OPAQUE, [value], node, frame, effect, { fixes: undefined });
  url.items.push({ node, value: lost || value });
}

export function urlMethod(url: ListValue, name: string, call: Call): Value {
  const node = calleeName(call.node) ?? call.node;
  if (name === "set" || name === "append")
    for (const value of valuesOf(call)) putInUrl(url, { value, node }, false, call.frame);
  return textOfUrl(url);
}
