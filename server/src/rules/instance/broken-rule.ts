import { brokenRules } from "../../kro/model/validation-rules";
import { withDefaults } from "../../kube/schema/defaults";
import { UNKNOWN_VALUE, violations } from "../../kube/validation/validate";
import { code } from "../../text/words";
import { entriesOf, headOf, type Node, nodeAt, type Path } from "../../yaml/tree";
import type { Rule } from "../rule";
import { definedAt, isPlaceholder, subjectOf } from "./shared/values";

export const brokenRule: Rule = {
  id: "instance/broken-rule",
  severity: "error",
  summary: "A value in an instance fails a `validation` rule of its RGD.",
  check: {
    *instance(instance) {
      const written = nodeAt(instance.node, "spec");
      const schema = instance.definition.schema.properties?.spec;
      if (!written || !schema) return;
      const spec = withDefaults(knownValue(written), schema);
      const faults = violations(spec, schema).map(({ path }) => path);
      for (const { path, rule } of brokenRules(spec, schema)) {
        // A rule may fail only because of a value that is already reported.
        if (faults.some((fault) => path.every((step, index) => step === fault[index]))) continue;
        yield {
          range: headOf(nearestWritten(written, path)),
          message: `${subjectOf(instance, ["spec", ...path])} fails the rule ${code(rule)}.`,
          related: definedAt(instance),
        };
      }
    },
  },
};

function knownValue(node: Node): unknown {
  if (node.kind === "unreadable" || isPlaceholder(node) || (node.kind === "map" && node.damaged)) return UNKNOWN_VALUE;
  if (node.kind === "scalar") return node.value;
  if (node.kind === "list") return node.items.map(knownValue);
  return Object.fromEntries(entriesOf(node).map(({ name, value }) => [name, knownValue(value)]));
}

/** A default is written nowhere, so its holder stands for it. */
function nearestWritten(node: Node, [step, ...rest]: Path): Node {
  if (step === undefined) return node;
  const next = node.kind === "list" ? node.items[Number(step)] : nodeAt(node, String(step));
  return next ? nearestWritten(next, rest) : node;
}
