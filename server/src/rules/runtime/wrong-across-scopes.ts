import type { Type } from "../../cel/types";
import { soundExpressions } from "../../kro/model/expression-faults";
import { resultMisfit } from "../../kro/model/result";
import { describeType } from "../../kro/model/type-words";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Expression } from "../../kro/read/node";
import { SchemaStruct } from "../../kube/schema/cel-types";
import { replace } from "../../text/edit";
import { advice, code, nearest } from "../../text/words";
import type { Report, Rule } from "../rule";
import { respell } from "../shared/spelling";

const LATE = "kro checks no type across the edge of a nested graph, so this shows only when the Graph runs.";

export const wrongAcrossScopes: Rule = {
  id: "runtime/wrong-across-scopes",
  severity: "warning",
  summary: "An expression misreads a node of another scope, where kro checks no types.",
  check: {
    *resource(graph) {
      const typed = graph.fullyTyped.whole;
      if (typed === graph.whole) return;
      for (const expression of soundExpressions(graph)) {
        yield* unknownFields(typed, expression);
        const wanted = wantedInstead(typed, expression);
        if (wanted && !wantedInstead(graph, expression)) {
          const message = `This is ${describeType(typed.resultOf(expression))}, where ${wanted} is needed. ${LATE}`;
          yield { range: expression.range, message };
        }
      }
    },
  },
};

function* unknownFields(typed: TypedGraph, expression: Expression): Generator<Report> {
  for (const error of typed.checked(expression).errors) {
    if (error.code !== "unknown-field") continue;
    const { node, on } = error;
    // A quantity has no single type, but is there all the same.
    if (on instanceof SchemaStruct && on.property(node.field.text)) continue;
    const fields = on.kind === "struct" ? on.fieldNames() : [];
    const suggestion = nearest(node.field.text, fields);
    yield {
      range: expression.rangeOf(node.field),
      message: `${code(expression.textOf(node.operand))} has no field ${code(node.field.text)}.${advice(suggestion, fields, "fields")} ${LATE}`,
      fixes: respell(node.field.text, suggestion, (text) => expression.edit(replace(node.field, text))),
    };
  }
}

const isPlain = ({ kind }: Type): boolean => kind === "string" || kind === "int" || kind === "bool";

/** kro's own test of types refuses more than would fail, so only plain values are judged. */
function wantedInstead(graph: TypedGraph, expression: Expression): string | undefined {
  const { field } = expression;
  const type = graph.resultOf(expression);
  if (!isPlain(type)) return undefined;
  if (!field.whole) return graph.valueOf(field) || graph.isText(type) ? undefined : "a `string`";
  if (!resultMisfit(graph, field, type)) return undefined;
  if (field.position !== "template") return field.position === "forEach" ? "a list" : "a `boolean`";
  const expected = graph.expectationOf(field).type;
  return isPlain(expected) || expected.kind === "list" ? describeType(expected) : undefined;
}
