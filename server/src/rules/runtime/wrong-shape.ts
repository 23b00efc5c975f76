import type { Type } from "../../cel/types";
import { describeType } from "../../kro/model/type-words";
import { code } from "../../text/words";
import { pathText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { refusedFor, reportOf } from "./shared/refusals";
import { acceptedResults } from "./shared/templates";

export const wrongShape: Rule = {
  id: "runtime/wrong-shape",
  severity: "warning",
  summary: "A null, or a result of the wrong shape, passes through a gap in kro's type check.",
  check: {
    *resource(graph) {
      yield* refusedFor(graph, "type").map(reportOf);
      for (const expression of acceptedResults(graph)) {
        const { field } = expression;
        if (field.position !== "template" || field.resource?.external) continue;
        const result = graph.resultOf(expression);
        const wanted = mismatch(result, graph.expectationOf(field).type);
        if (!wanted) continue;
        yield {
          range: expression.range,
          message:
            `${code(pathText(field.path))} takes ${wanted}, but this is ${describeType(result)}. ` +
            "kro accepts this, and the API server then refuses the object.",
        };
      }
    },
  },
};

const NO_OBJECTS = new Set<Type["kind"]>(["string", "bool", "int", "uint", "double", "list"]);

/** What the field takes, in words, when the result cannot be that. */
function mismatch(result: Type, field: Type): string | undefined {
  if (result.kind === "optional") return mismatch(result.value, field);
  if (field.kind === "struct") return NO_OBJECTS.has(result.kind) ? "an object" : undefined;
  if (field.kind !== "list") return undefined;
  if (result.kind === "map") return "a list";
  const item = result.kind === "list" ? mismatch(result.element, field.element) : undefined;
  return item && `a list in which each item is ${item}`;
}
