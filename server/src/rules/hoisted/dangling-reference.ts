import { type Expr, type Ident, selectionPath, walk } from "../../cel/ast";
import { typeErrors } from "../../kro/model/expression-faults";
import { bindingOf } from "../../kro/model/scope";
import type { TypedRgd } from "../../kro/model/typed";
import type { Expression } from "../../kro/read/expression";
import { replace } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import { code, nearest } from "../../text/words";
import { textAt } from "../../yaml/tree";
import type { Rule } from "../rule";
import { verified } from "../shared/cel-fixes";

export const danglingReference: Rule = {
  id: "hoisted/dangling-reference",
  severity: "error",
  summary: "A rendered RGD still names a Namespace that TypeKro moved out of it.",
  check: {
    *rgd(rgd) {
      for (const { expression, error } of typeErrors(rgd, "unknown-name")) {
        if (!isHoistedNamespace(rgd, expression, error.node)) continue;
        const read = nameRead(expression, error.node);
        const others = read ? otherNamespaces(rgd) : [];
        yield {
          range: expression.rangeOf(error.node),
          message:
            `${code(error.node.name)} is not in this graph: TypeKro moves every Namespace out of the RGD, and left this reference behind. ` +
            "The cure belongs in the composition: use the expression that names the Namespace, or read it through an `externalRef`.",
          fixes: others.flatMap((text) =>
            unsafeFix(
              `Use ${code(text)} until the next render`,
              read && verified(rgd, expression, [replace(read, text)]),
            ),
          ),
        };
      }
    },
  },
};

/** Whether an unknown root is read as a Namespace's name into a namespace, or is plainly named as a Namespace. */
export function isHoistedNamespace(rgd: TypedRgd, expression: Expression, ident: Ident): boolean {
  const { field } = expression;
  const ids = rgd.source.resources.map(({ id }) => id);
  if (!rgd.source.rendered || bindingOf(ident.name, field, rgd.source)) return false;
  if (/namespace$/i.test(String(field.path.at(-1))) && nameRead(expression, ident)) return true;
  return /^(ns|namespace)([A-Z\d]|$)|[a-z\d](Ns|Namespace)\d*$/.test(ident.name) && !nearest(ident.name, ids);
}

/** The `ident.metadata.name` of which `ident` is the root. */
function nameRead(expression: Expression, ident: Ident): Expr | undefined {
  let read: Expr | undefined;
  walk(expression.parsed.root, (node) => {
    if (node.start === ident.start && selectionPath(node)?.join(".") === `${ident.name}.metadata.name`) read = node;
  });
  return read;
}

/** The spec fields that other resources take their namespace from. */
function otherNamespaces({ source }: TypedRgd): string[] {
  const paths = source.resources.flatMap(({ body, bodyFields }) => {
    const namespace = bodyFields.find(({ scalar }) => scalar === textAt(body, "metadata", "namespace"))?.whole;
    const path = namespace && selectionPath(namespace.parsed.root);
    return path?.[0] === "schema" ? path.join(".") : [];
  });
  return [...new Set(paths)].slice(0, 3);
}
