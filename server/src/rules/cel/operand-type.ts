import { typeErrors } from "../../kro/model/expression-faults";
import type { Rule } from "../rule";
import { conversions, firstWorking } from "../shared/cel-fixes";
import { describeOverload, describeWrongType, tokenOf } from "../shared/type-errors";

export const operandType: Rule = {
  id: "cel/operand-type",
  severity: "error",
  summary: "An operator or a function gets values of types that it does not take.",
  check: {
    *resource(graph) {
      for (const { expression, error, acceptedBy } of typeErrors(graph, "no-overload")) {
        const rewrites = error.operands.flatMap(({ node, type }) =>
          type.kind === "dyn" ? [] : conversions(node, type),
        );
        // Only text joined with `+` is sure to be what the author meant.
        const sure = error.name === "+" && error.operands.some(({ type }) => type.kind === "string");
        const plausible = rewrites.filter(({ title }) => !title.includes("json."));
        yield {
          range: expression.rangeOf(tokenOf(error)),
          message: describeOverload(error, graph.environment),
          fixes: firstWorking(graph, expression, plausible).map((fix) => (sure ? fix : { ...fix, safety: "unsafe" })),
          acceptedBy,
        };
      }
      for (const { expression, error, acceptedBy } of typeErrors(graph, "wrong-type")) {
        const rewrites = error.actual.kind === "optional" ? conversions(error.node, error.actual) : [];
        yield {
          range: expression.rangeOf(error.node),
          message: describeWrongType(error),
          fixes: firstWorking(graph, expression, rewrites),
          acceptedBy,
        };
      }
    },
  },
};
