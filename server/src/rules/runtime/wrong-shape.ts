import type { Type } from "../../cel/types";
import { describeType } from "../../kro/model/type-words";
import type { Expression } from "../../kro/read/node";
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
        const result = graph.resultOf(expression);
        if (field.position === "status" && isNegation(expression) && NO_BOOLEANS.has(result.kind))
          yield {
            range: expression.range,
            message: `In CEL, \`!!\` cancels out, so this status field is ${describeType(result)} and no boolean. Compare the value, or use \`has(…)\`.`,
          };
        if (field.position !== "template" || field.resource?.external) continue;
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

const isNegation = ({ parsed: { root } }: Expression): boolean => root.kind === "unary" && root.operator === "!";

const NO_BOOLEANS = new Set<Type["kind"]>(["string", "int", "uint", "double", "list", "map", "struct"]);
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
