import { type Expr, type Ident, walk } from "../../cel/ast";
import { soundExpressions, typeErrors } from "../../kro/model/expression-faults";
import { bindingOf } from "../../kro/model/scope";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Expression } from "../../kro/read/node";
import { contains } from "../../text/range";
import { code } from "../../text/words";
import type { Rule } from "../rule";

export const invalidCall: Rule = {
  id: "cel/invalid-call",
  severity: "error",
  summary: "A macro is malformed, or a constant format or pattern is wrong.",
  check: {
    *resource(graph) {
      for (const { expression, error, acceptedBy } of typeErrors(graph, "invalid-call")) {
        yield { range: expression.rangeOf(error.range), message: error.message, acceptedBy };
      }
      for (const expression of graph.release.forgetsReusedVariables ? soundExpressions(graph) : []) {
        for (const variable of forgottenVariables(graph, expression)) {
          yield {
            range: expression.rangeOf(variable),
            message: `kro ${graph.release.version} loses ${code(variable.name)} when a macro within this one uses that name too. Give each its own.`,
            acceptedBy: (release) => !release.forgetsReusedVariables,
          };
        }
      }
    },
  },
};

/** The macro variables that are used after an inner macro, its receiver included, has reused their name. */
function forgottenVariables(graph: TypedGraph, expression: Expression): Ident[] {
  const { locals, bindings } = graph.checked(expression);
  const parents = new Map<Expr, Expr | undefined>();
  if (locals.length > 1) walk(expression.parsed.root, (node, parent) => void parents.set(node, parent));
  return locals
    .map(({ declaration }) => declaration)
    .filter((outer) => {
      const macro = parents.get(outer);
      const inner = locals.find(
        ({ declaration }) =>
          declaration !== outer && declaration.name === outer.name && macro && contains(macro, declaration),
      );
      const usedAfter =
        inner && [...bindings].some(([use, declaration]) => declaration === outer && use.start >= inner.scope.end);
      return usedAfter && !bindingOf(outer.name, expression.field, graph);
    });
}
