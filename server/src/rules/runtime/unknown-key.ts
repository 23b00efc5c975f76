import { stringConstant } from "../../cel/ast";
import { preservesUnknown, propertyOf } from "../../kube/schema/schema";
import { replace } from "../../text/edit";
import { advice, code, nearest } from "../../text/words";
import { pathText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { respell } from "../shared/spelling";
import { resultLiterals } from "./shared/templates";

export const unknownKey: Rule = {
  id: "runtime/unknown-key",
  severity: "warning",
  summary: "A CEL map has a key that the field it fills does not have.",
  check: {
    *resource(graph) {
      for (const { expression, node, schema, path } of resultLiterals(graph)) {
        const open = schema.incomplete || schema.additionalProperties || preservesUnknown(schema);
        if (node.kind !== "map" || !schema.properties || open) continue;
        const written = new Set(node.entries.map(({ key }) => stringConstant(key)));
        const unused = Object.keys(schema.properties).filter((name) => !written.has(name));
        for (const { key } of node.entries) {
          const name = stringConstant(key);
          if (name === undefined || propertyOf(schema, name)) continue;
          const suggestion = nearest(name, unused);
          const respelt = (text: string) =>
            replace(
              key,
              expression.textOf(key).replace(name, () => text),
            );
          yield {
            range: expression.rangeOf(key),
            message:
              `${code(pathText(path))} has no field ${code(name)}. kro does not look at a map's keys, ` +
              `but the API server will refuse the object.${advice(suggestion, unused, "keys")}`,
            fixes: respell(name, suggestion, (text) => expression.edit(respelt(text))),
          };
        }
      }
    },
  },
};
