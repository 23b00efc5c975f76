import { unresolvedNames } from "../../kro/model/expression-faults";
import { type Binding, inScope, namesInScope } from "../../kro/model/scope";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Field } from "../../kro/read/node";
import { replace } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import type { Rule } from "../rule";
import { verified } from "../shared/cel-fixes";

export const outOfScope: Rule = {
  id: "reference/out-of-scope",
  severity: "error",
  summary: "An expression uses a name that exists, but not in that place.",
  check: {
    *resource(graph) {
      for (const { expression, error, binding } of unresolvedNames(graph)) {
        const { field } = expression;
        if (!binding) continue;
        const meant = likelyName(graph, binding, field);
        yield {
          range: expression.rangeOf(error.node),
          message: explain(graph, binding, field, code(error.node.name)),
          fixes: meant
            ? unsafeFix(`Change to ${code(meant)}`, verified(graph, expression, [replace(error.node, meant)]))
            : [],
          acceptedBy: (release) => inScope(binding, field, release),
        };
      }
    },
  },
};

/** `each`, a collection's id and its iterator are easily taken for one another. */
function likelyName(graph: TypedGraph, binding: Binding, field: Field): string | undefined {
  if (!("resource" in binding) || binding.resource !== field.resource || binding.resource.role === "patch")
    return undefined;
  if (field.position === "readyWhen") return binding.kind === "iterator" ? undefined : namesInScope(field, graph)[0];
  const [only, second] = binding.resource.iterators;
  return binding.kind === "each" && !second ? only?.name : undefined;
}

function explain(graph: TypedGraph, binding: Binding, field: Field, name: string): string {
  const { version } = graph.release;
  if (binding.kind === "resource" && binding.resource.role === "patch") {
    return `${name} is a patch, which has no value to read. Read its object through a \`ref\`.`;
  }
  if (field.position === "readyWhen") {
    const [own = ""] = namesInScope(field, graph);
    const what =
      own === "each"
        ? "`each`, which is one member of the collection"
        : `its own ${graph.source.grammar.words.node}, ${code(own)}`;
    return `\`readyWhen\` can read only ${what}, and not ${name}.`;
  }
  switch (binding.kind) {
    case "each":
      return "`each` exists only in the `readyWhen` of a collection. Elsewhere, use the iterator's name.";
    case "iterator":
      return field.position === "forEach"
        ? `Iterators are independent, so a \`forEach\` list cannot read ${name}.`
        : `\`includeWhen\` decides for the whole collection, so it cannot read ${name}. Filter the \`forEach\` list instead.`;
    case "runtime":
      return graph.release.customConditions
        ? "`runtime` exists only in `status.conditions`."
        : `kro ${version} has no \`runtime\`.`;
    case "schema":
      return `In kro ${version}, status cannot read \`schema\`.`;
    case "resource":
      return `In kro ${version}, \`includeWhen\` can read only \`schema\`, and not ${name}.`;
  }
}
