import { selectionPath } from "../../cel/ast";
import type { Type } from "../../cel/types";
import { literalFaults } from "../../kro/model/literals";
import { resultMisfit } from "../../kro/model/result";
import { describeType } from "../../kro/model/type-words";
import type { TypedRgd } from "../../kro/model/typed";
import { cureNote, IN_COMPOSITION } from "../../kro/model/typekro-leftovers";
import type { Field } from "../../kro/read/expression";
import { surround } from "../../text/edit";
import type { Fix } from "../../text/finding";
import { code } from "../../text/words";
import { headOf, type Node, pathText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { conversions, firstWorking, type Rewrite } from "../shared/cel-fixes";

export const resultType: Rule = {
  id: "cel/result-type",
  severity: "error",
  summary: "An expression's result does not fit the place where it stands.",
  check: {
    *rgd(rgd) {
      const refused = refusedLiterals(rgd);
      for (const field of rgd.source.fields) {
        const judged = field.whole
          ? field.position !== "status"
          : field.position === "template" && field.expressions.length > 0;
        const type = judged && !refused.has(field.scalar) ? rgd.valueOf(field) : undefined;
        const misfit = type && resultMisfit(rgd, field, type);
        if (!misfit) continue;
        yield {
          range: field.whole?.rangeOf(field.whole.parsed.root) ?? headOf(field.scalar),
          message: [mismatch(rgd, field, type), misfit.detail, hint(rgd, field, type)].filter(Boolean).join(" "),
          fixes: fixesFor(rgd, field, type),
          acceptedBy: (release) => !field.whole && !release.joinsTemplates,
        };
      }
    },
  },
};

/** Strings that stand where no string belongs, which `template/wrong-type` has reported. */
export const refusedLiterals = (rgd: TypedRgd): Set<Node> =>
  new Set(literalFaults(rgd).flatMap((fault) => (fault.fault === "wrong-type" ? fault.node : [])));

function mismatch(rgd: TypedRgd, field: Field, type: Type): string {
  const actual = type.kind === "dyn" ? "its type is not known until it runs" : `this is ${describeType(type)}`;
  if (field.position === "forEach") return `\`forEach\` needs a list, but ${actual}.`;
  if (field.position !== "template") return `\`${field.position}\` needs a \`boolean\`, but ${actual}.`;
  const expected = describeType(rgd.expectationOf(field).type);
  const path = code(pathText(field.path));
  return expected === describeType(type) ? `This does not fit ${path}.` : `${path} takes ${expected}, but ${actual}.`;
}

function hint(rgd: TypedRgd, field: Field, type: Type): string {
  const expected = rgd.expectationOf(field).type;
  if (expected.kind === "bytes" && field.path[0] === "data") return "Put plain text under `stringData` instead.";
  const fromSpec = field.whole && selectionPath(field.whole.parsed.root)?.[1] === "spec";
  if (type.kind === "double" && expected.kind === "int") {
    if (rgd.source.rendered)
      return `${IN_COMPOSITION}: arktype's \`'number'\` is a float, so declare \`'number.integer'\`.`;
    if (fromSpec) return "Declare the field as `integer`.";
  }
  const collapsed = type.kind === "list" && (expected.kind !== "list" || expected.element.kind === "struct");
  if (!rgd.source.rendered || !collapsed || field.position !== "template") return cureNote(rgd).trim();
  return `TypeKro dropped a loop or a \`.map\` here, and left the bare list. ${IN_COMPOSITION}: use \`Cel.expr\`.`;
}

function fixesFor(rgd: TypedRgd, { whole }: Field, type: Type): Fix[] {
  if (!whole) return [];
  const { root } = whole.parsed;
  // `dyn` turns kro's check off, which is right only where that check is known to be too strict.
  const tooStrict = type.kind === "map" || (type.kind === "list" && type.element.kind === "map");
  const loosen: Rewrite = {
    title: "Skip kro's check with `dyn(…)`",
    safety: "unsafe",
    edits: surround(root, "dyn(", ")"),
  };
  return firstWorking(rgd, whole, [...conversions(root, type), ...(tooStrict ? [loosen] : [])]);
}
