import { memberOf, preservesUnknown } from "../../kube/schema/schema";
import { code } from "../../text/words";
import type { Rule } from "../rule";
import { keyAdvice } from "../shared/spelling";
import { definedAt, isPlaceholder, knownValues, subjectOf } from "./shared/values";

export const unknownField: Rule = {
  id: "instance/unknown-field",
  severity: "error",
  summary: "An instance has a field that its RGD does not declare.",
  check: {
    *instance(instance) {
      for (const { node, schema, path } of knownValues(instance)) {
        const open = schema.incomplete || schema.additionalProperties || preservesUnknown(schema);
        if (node.kind !== "map" || !schema.properties || open) continue;
        for (const entry of node.entries.values()) {
          if (memberOf(schema, entry.name) || isPlaceholder(entry.key)) continue;
          const { hint, fixes } = keyAdvice(node, entry, Object.keys(schema.properties));
          const message = `${subjectOf(instance, path)} has no field ${code(entry.name)}.${hint}`;
          yield { range: entry.key, message, fixes, related: definedAt(instance) };
        }
      }
    },
  },
};
