import { unknownFrom } from "../../values/derived";
import { type Call, mayAddResources, valuesOf } from "../../values/frame";
import type { Value } from "../../values/types";
import { contents } from "../../values/values";

/** Code that is not followed may make resources, and may change what it is given. */
export function callUnknown(call: Call): Value {
  mayAddResources(call.frame);
  for (const each of valuesOf(call).flatMap(contents)) if ("identity" in each) each.identity.open = true;
  for (const each of valuesOf(call)) if (each.kind === "resource") each.resource.escaped = true;
  return unknownFrom(valuesOf(call));
}
