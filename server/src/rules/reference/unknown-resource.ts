import type { Ident } from "../../cel/ast";
import { typeErrors } from "../../kro/model/expression-faults";
import { bindingOf, namesInScope } from "../../kro/model/scope";
import type { TypedRgd } from "../../kro/model/typed";
import { cureNote } from "../../kro/model/typekro-leftovers";
import type { Expression } from "../../kro/read/expression";
import { replace } from "../../text/edit";
import { contains } from "../../text/range";
import { advice, code, nearest } from "../../text/words";
import { isHoistedNamespace } from "../hoisted/dangling-reference";
import type { Rule } from "../rule";
import { verified } from "../shared/cel-fixes";
import { respell } from "../shared/spelling";

const TYPE_NAMES = new Set(["string", "int", "uint", "double", "bool", "bytes", "list", "map", "type", "null_type"]);

export const unknownResource: Rule = {
  id: "reference/unknown-resource",
  severity: "error",
  summary: "An expression names something that is no resource, iterator or variable.",
  check: {
    *rgd(rgd) {
      for (const { expression, error, acceptedBy } of typeErrors(rgd, "unknown-name")) {
        const { node } = error;
        if (bindingOf(node.name, expression.field, rgd.source) || isHoistedNamespace(rgd, expression, node)) continue;
        const range = expression.rangeOf(node);
        if (TYPE_NAMES.has(node.name)) {
          yield {
            range,
            message: `kro takes the type name ${code(node.name)} for an unknown resource. Compare with \`type(…)\` of a sample value instead.`,
          };
          continue;
        }
        const names = visibleNames(rgd, expression, node);
        const suggestion = nearest(node.name, names) ?? underSchema(rgd, node.name, names);
        yield {
          range,
          message: `There is no resource or variable ${code(node.name)}.${advice(suggestion, names, "names here")}${cureNote(rgd)}`,
          fixes: respell(node.name, suggestion, (text) => verified(rgd, expression, [replace(node, text)])),
          acceptedBy,
        };
      }
    },
  },
};

function visibleNames(rgd: TypedRgd, expression: Expression, at: Ident): string[] {
  const locals = rgd.checked(expression).locals.filter(({ scope }) => contains(scope, at));
  return [
    ...locals.map(({ declaration }) => declaration.name),
    ...namesInScope(expression.field, rgd.source, rgd.release),
  ];
}

/** `spec.name` and a bare `name` both lack the way there from `schema`. */
function underSchema(rgd: TypedRgd, name: string, visible: readonly string[]): string | undefined {
  if (!visible.includes("schema")) return undefined;
  if (name === "spec" || name === "metadata") return `schema.${name}`;
  return Object.hasOwn(rgd.simpleSchema.spec.properties ?? {}, name) ? `schema.spec.${name}` : undefined;
}
