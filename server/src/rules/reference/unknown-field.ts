import type { Select } from "../../cel/ast";
import type { Type } from "../../cel/types";
import { typeErrors } from "../../kro/model/expression-faults";
import { describeType } from "../../kro/model/type-words";
import type { Expression } from "../../kro/read/node";
import { SchemaStruct } from "../../kube/schema/cel-types";
import { replace } from "../../text/edit";
import { advice, code, nearest } from "../../text/words";
import type { Rule } from "../rule";
import { verified } from "../shared/cel-fixes";
import { respell } from "../shared/spelling";

export const unknownField: Rule = {
  id: "reference/unknown-field",
  severity: "error",
  summary: "An expression reads a field that its object lacks.",
  check: {
    *resource(graph) {
      for (const { expression, error } of typeErrors(graph, "unknown-field")) {
        const { node, on } = error;
        const fields = on.kind === "struct" ? on.fieldNames() : [];
        const special = explain(expression, node, on);
        const suggestion = special ? undefined : nearest(node.field.text, fields);
        const plain = `${code(expression.textOf(node.operand))} has no field ${code(node.field.text)}.`;
        yield {
          range: expression.rangeOf(node.field),
          message: special ?? plain + advice(suggestion, fields, "fields"),
          fixes: respell(node.field.text, suggestion, (text) =>
            verified(graph, expression, [replace(node.field, text)]),
          ),
        };
      }
    },
  },
};

function explain(expression: Expression, node: Select, on: Type): string | undefined {
  const operand = code(expression.textOf(node.operand));
  const name = node.field.text;
  if (on.kind !== "struct") {
    const list = name === "length" ? " Use `size(…)`." : " Pick an item with `[0]`, or read them all with `.map(…)`.";
    return `${operand} is ${describeType(on)}, which has no fields.${on.kind === "list" || name === "length" ? list : ""}`;
  }
  if (on.name === "schema" && name === "status")
    return "`schema` has no `status`. Read the resource that the status comes from.";
  if (on.name === "schema.metadata" && name === "namespace")
    return "An instance with `scope: Cluster` has no namespace.";
  if (!(on instanceof SchemaStruct && on.property(name))) return undefined;
  return `kro cannot read ${code(name)}, because its schema gives it no single type, as with a quantity. Read it through \`dyn(…)\` of its parent.`;
}
