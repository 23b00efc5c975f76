import { type Ident, walk } from "../../cel/ast";
import { soundExpressions } from "../../kro/model/expression-faults";
import { namesSeenByKro } from "../../kro/model/references";
import { bindingOf } from "../../kro/model/scope";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Expression } from "../../kro/read/node";
import { replace, type TextEdit } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import type { Rule } from "../rule";

export const hiddenDependency: Rule = {
  id: "runtime/hidden-dependency",
  severity: "warning",
  summary: "A macro variable is named like the resource that it ranges over, so kro misses the dependency.",
  check: {
    *resource(graph) {
      for (const expression of soundExpressions(graph)) {
        const { free, locals } = graph.checked(expression);
        if (locals.length === 0 || expression.field.position === "readyWhen") continue;
        const seen = new Set(namesSeenByKro(graph, expression).map(({ name }) => name));
        const isResource = (name: string) => bindingOf(name, expression.field, graph)?.kind === "resource";
        const hidden = free.find(({ name }) => !seen.has(name) && isResource(name));
        const variable = locals.find(({ declaration }) => declaration.name === hidden?.name)?.declaration;
        if (!variable || isSeenElsewhere(graph, expression, variable.name)) continue;
        yield {
          range: expression.rangeOf(variable),
          message: `This variable hides the resource ${code(variable.name)} from kro, which misses the dependency and gives it no value. Rename the variable.`,
          // Unsafe: the dependency that it brings to light may close a cycle.
          fixes: unsafeFix("Rename the variable", renamed(graph, expression, variable)),
        };
      }
    },
  },
};

/** kro gives all the expressions of one template, or of the status, the same names. */
function isSeenElsewhere(graph: TypedGraph, { field }: Expression, name: string): boolean {
  return (field.resource ?? graph.source).fields
    .filter(({ position }) => position === field.position)
    .flatMap(({ expressions }) => expressions)
    .some((other) => namesSeenByKro(graph, other).some((ident) => ident.name === name));
}

function renamed(graph: TypedGraph, expression: Expression, variable: Ident): TextEdit[] | undefined {
  const name = `${variable.name}Item`;
  if (expression.text.includes(name) || graph.source.resource(name)) return undefined;
  const { bindings } = graph.checked(expression);
  const edits: TextEdit[] = [];
  walk(expression.parsed.root, (node) => {
    if (node.kind === "ident" && (bindings.get(node) ?? node) === variable) edits.push(replace(node, name));
  });
  return expression.edit(...edits);
}
