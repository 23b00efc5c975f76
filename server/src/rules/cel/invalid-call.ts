import { type Expr, type Ident, walk } from "../../cel/ast";
import { soundExpressions, typeErrors } from "../../kro/model/expression-faults";
import { bindingOf } from "../../kro/model/scope";
import type { TypedRgd } from "../../kro/model/typed";
import type { Expression } from "../../kro/read/expression";
import { contains } from "../../text/range";
import { code } from "../../text/words";
import type { Rule } from "../rule";

export const invalidCall: Rule = {
  id: "cel/invalid-call",
  severity: "error",
  summary: "A macro is malformed, or a constant format or pattern is wrong.",
  check: {
    *rgd(rgd) {
      for (const { expression, error, acceptedBy } of typeErrors(rgd, "invalid-call")) {
        yield { range: expression.rangeOf(error.range), message: error.message, acceptedBy };
      }
      for (const expression of rgd.release.forgetsReusedVariables ? soundExpressions(rgd) : []) {
        for (const variable of forgottenVariables(rgd, expression)) {
          yield {
            range: expression.rangeOf(variable),
            message: `kro ${rgd.release.version} loses ${code(variable.name)} when a macro within this one uses that name too. Give each its own.`,
            acceptedBy: (release) => !release.forgetsReusedVariables,
          };
        }
      }
    },
  },
};

/** The macro variables that are used after an inner macro, its receiver included, has reused their name. */
function forgottenVariables(rgd: TypedRgd, expression: Expression): Ident[] {
  const { locals, bindings } = rgd.checked(expression);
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
      return usedAfter && !bindingOf(outer.name, expression.field, rgd.source);
    });
}
