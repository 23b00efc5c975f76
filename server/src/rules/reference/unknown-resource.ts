import type { Ident } from "../../cel/ast";
import { unresolvedNames } from "../../kro/model/expression-faults";
import { namesInScope } from "../../kro/model/scope";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Expression } from "../../kro/read/node";
import { replace } from "../../text/edit";
import { contains } from "../../text/range";
import { advice, code, nearest } from "../../text/words";
import type { Rule } from "../rule";
import { verified } from "../shared/cel-fixes";
import { respell } from "../shared/spelling";

const TYPE_NAMES = new Set(["string", "int", "uint", "double", "bool", "bytes", "list", "map", "type", "null_type"]);

export const unknownResource: Rule = {
  id: "reference/unknown-resource",
  severity: "error",
  summary: "An expression names something that is no resource, iterator or variable.",
  check: {
    *resource(graph) {
      for (const { expression, error, acceptedBy, cause } of unresolvedNames(graph)) {
        const { node } = error;
        if (cause !== "undeclared") continue;
        const range = expression.rangeOf(node);
        if (TYPE_NAMES.has(node.name)) {
          yield {
            range,
            message: `kro takes the type name ${code(node.name)} for an unknown resource. Compare with \`type(…)\` of a sample value instead.`,
          };
          continue;
        }
        const names = visibleNames(graph, expression, node);
        const suggestion =
          inNestedGraph(graph, expression, node.name) ??
          nearest(node.name, names) ??
          underSchema(graph, node.name, names);
        const lack =
          node.name === "schema" ? "A Graph has no instance, and so no `schema`. Keep its values in a `def`." : "";
        yield {
          range,
          message:
            lack ||
            `There is no ${graph.source.grammar.words.node} or variable ${code(node.name)}.${advice(suggestion, names, "names here")}`,
          fixes: respell(node.name, suggestion, (text) => verified(graph, expression, [replace(node, text)])),
          acceptedBy,
        };
      }
    },
  },
};

function visibleNames(graph: TypedGraph, expression: Expression, at: Ident): string[] {
  const locals = graph.checked(expression).locals.filter(({ scope }) => contains(scope, at));
  return [...locals.map(({ declaration }) => declaration.name), ...namesInScope(expression.field, graph)];
}

/** The way to a node that only the id of its nested graph leads to. */
function inNestedGraph({ whole: { source } }: TypedGraph, { field }: Expression, name: string): string | undefined {
  const scope = source.scopeOf(field.resource);
  for (const node of source.resources.filter(({ id, role }) => id === name && role !== "patch")) {
    for (let holder = node.parent; holder; holder = holder.parent) {
      if (scope.lookup(holder.id) === holder) return holder.id + node.path.slice(holder.path.length);
    }
  }
  return undefined;
}

/** `spec.name` and a bare `name` both lack the way there from `schema`. */
function underSchema(graph: TypedGraph, name: string, visible: readonly string[]): string | undefined {
  if (!visible.includes("schema")) return undefined;
  if (name === "spec" || name === "metadata") return `schema.${name}`;
  return graph.inputPath(name);
}
