import { writtenAt } from "../../kro/model/refusals";
import { memberOf, type Schema } from "../../kube/schema/schema";
import { violations } from "../../kube/validation/validate";
import { replace } from "../../text/edit";
import { type Fix, safeFix } from "../../text/finding";
import { quote } from "../../yaml/edits";
import { resolvePlain } from "../../yaml/plain";
import { isText, type Path } from "../../yaml/tree";
import type { Rule } from "../rule";
import { marksOf } from "../shared/refusals";
import type { Instance } from "./shared/values";
import { definedAt, refusalsFor, subjectOf } from "./shared/values";

export const invalidValue: Rule = {
  id: "instance/invalid-value",
  severity: "error",
  summary: "A value in an instance is of the wrong type, or outside what its RGD allows.",
  check: {
    *instance(instance) {
      for (const refusal of refusalsFor(instance, "type", "value", "repeated", "conflict")) {
        const { path, cause, message } = refusal;
        // A default that is wrong is the RGD's mistake.
        if (!writtenAt(instance.node, path).exact) continue;
        const { range, related = definedAt(instance), fixes } = marksOf(instance.node, refusal);
        yield {
          range,
          related,
          message: `${subjectOf(instance, path)} ${message}.`,
          fixes: cause === "type" ? requote(instance, path) : fixes,
        };
      }
    },
  },
};

function requote(instance: Instance, path: Path): Fix[] {
  const { node } = writtenAt(instance.node, path);
  const schema = path.reduce<Schema | undefined>(
    (holder, step) => holder && (typeof step === "number" ? holder.items : memberOf(holder, step)),
    instance.definition.schema,
  );
  if (!schema || node.kind !== "scalar" || node.value === null) return [];
  const passes = (value: unknown) => violations(value, schema).length === 0;
  if (!isText(node)) {
    const text = node.source.slice(node.start, node.end);
    return safeFix("Quote the value", schema.type === "string" && passes(text) ? quote(node) : undefined);
  }
  const fits =
    /^(-?[1-9]\d*|0|-?\d+\.\d+|true|false)$/.test(node.value) &&
    node.style !== "block" &&
    passes(resolvePlain(node.value));
  return safeFix("Remove the quotes", fits ? [replace(node, node.value)] : undefined);
}
