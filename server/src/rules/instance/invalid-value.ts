import { repeatsIn } from "../../kro/model/written-values";
import type { Schema } from "../../kube/schema/schema";
import { isDnsSubdomain } from "../../kube/validation/names";
import { admits, jsonType, UNKNOWN_VALUE, violations } from "../../kube/validation/validate";
import { replace } from "../../text/edit";
import { type Fix, safeFix } from "../../text/finding";
import { code, nearest, series } from "../../text/words";
import { quote, setValue } from "../../yaml/edits";
import { resolvePlain } from "../../yaml/plain";
import { headOf, isText, type Node } from "../../yaml/tree";
import type { Rule } from "../rule";
import { respell } from "../shared/spelling";
import { definedAt, knownValues, subjectOf } from "./shared/values";

export const invalidValue: Rule = {
  id: "instance/invalid-value",
  severity: "error",
  summary: "A value in an instance is of the wrong type, or outside what its RGD allows.",
  check: {
    *instance(instance) {
      for (const value of knownValues(instance)) {
        const { node, schema, path } = value;
        const violation = violations(shallowValue(node), schema).find(({ keyword }) => keyword !== "required");
        const badName = path.join() === "metadata,name" && isText(node) && !isDnsSubdomain(node.value);
        const problem = violation?.message ?? (badName ? NAME_FORM : undefined);
        if (problem) {
          const message = `${subjectOf(instance, path)} ${problem}.`;
          yield { range: headOf(node), message, fixes: fixesFor(node, schema), related: definedAt(instance) };
        }
        for (const { node: repeat, first, keys } of repeatsIn(value)) {
          const what = keys.length > 0 ? `an item with this ${series(keys.map(code))}` : "this item";
          yield {
            range: headOf(repeat),
            message: `${subjectOf(instance, path)} already has ${what}.`,
            related: [{ range: headOf(first), message: "The first is here." }],
          };
        }
      }
    },
  },
};

const NAME_FORM = "must be lower-case letters, digits, `-` and `.`, and start and end with a letter or a digit";

/** A value without what it holds, which is judged in its own turn. */
function shallowValue(node: Node): unknown {
  return node.kind === "scalar" ? node.value : node.kind === "list" ? node.items.map(() => UNKNOWN_VALUE) : {};
}

function fixesFor(node: Node, schema: Schema): Fix[] {
  if (node.kind !== "scalar" || node.value === null) return [];
  const passes = (value: unknown) => violations(value, schema).length === 0;
  if (!isText(node)) {
    const text = node.source.slice(node.start, node.end);
    return safeFix("Quote the value", schema.type === "string" && passes(text) ? quote(node) : undefined);
  }
  const unquoted = /^(-?[1-9]\d*|0|-?\d+\.\d+|true|false)$/.test(node.value) ? resolvePlain(node.value) : undefined;
  if (schema.type && unquoted !== undefined && admits([schema.type], jsonType(unquoted))) {
    const fits = node.style !== "block" && passes(unquoted);
    return safeFix("Remove the quotes", fits ? [replace(node, node.value)] : undefined);
  }
  const allowed = schema.enum?.filter((each) => typeof each === "string") ?? [];
  return respell(node.value, nearest(node.value, allowed), (text) => setValue(node, text));
}
