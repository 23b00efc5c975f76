import { selectionPath } from "../../cel/ast";
import { unresolvedNames } from "../../kro/model/expression-faults";
import type { TypedGraph } from "../../kro/model/typed-graph";
import { nameRead } from "../../kro/model/typekro-leftovers";
import { replace } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import { textAt } from "../../yaml/tree";
import type { Rule } from "../rule";
import { verified } from "../shared/cel-fixes";

export const danglingReference: Rule = {
  id: "hoisted/dangling-reference",
  severity: "error",
  summary: "A rendered RGD still names a Namespace that TypeKro moved out of it.",
  check: {
    *resource(graph) {
      for (const { expression, error, cause } of unresolvedNames(graph)) {
        if (cause !== "hoisted") continue;
        const read = nameRead(expression, error.node);
        const others = read ? otherNamespaces(graph.whole) : [];
        yield {
          range: expression.rangeOf(error.node),
          message: `${code(error.node.name)} is not in this graph: TypeKro moves every Namespace out of the RGD, and left this reference behind.`,
          cure: "use the expression that names the Namespace, or read it through an `externalRef`.",
          fixes: others.flatMap((text) =>
            unsafeFix(
              `Use ${code(text)} until the next render`,
              read && verified(graph, expression, [replace(read, text)]),
            ),
          ),
        };
      }
    },
  },
};

/** The spec fields that other resources take their namespace from. */
function otherNamespaces({ source }: TypedGraph): string[] {
  const paths = source.resources.flatMap(({ body, bodyFields }) => {
    const namespace = bodyFields.find(({ scalar }) => scalar === textAt(body, "metadata", "namespace"))?.whole;
    const path = namespace && selectionPath(namespace.parsed.root);
    return path?.[0] === "schema" ? path.join(".") : [];
  });
  return [...new Set(paths)].slice(0, 3);
}
