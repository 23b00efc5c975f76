import { selectionPath } from "../../cel/ast";
import type { Type } from "../../cel/types";
import { refusedLiterals } from "../../kro/model/literals";
import { resultMisfit } from "../../kro/model/result";
import { describeType } from "../../kro/model/type-words";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Field } from "../../kro/read/node";
import { surround } from "../../text/edit";
import type { Fix } from "../../text/finding";
import { code } from "../../text/words";
import { headOf, pathText } from "../../yaml/tree";
import type { Rule } from "../rule";
import { conversions, firstWorking, type Rewrite } from "../shared/cel-fixes";

export const resultType: Rule = {
  id: "cel/result-type",
  severity: "error",
  summary: "An expression's result does not fit the place where it stands.",
  check: {
    *resource(graph) {
      const refused = refusedLiterals(graph);
      for (const field of graph.source.fields) {
        const judged = field.whole
          ? field.position !== "status"
          : field.position === "template" && field.expressions.length > 0;
        const type = judged && !refused.has(field.scalar) ? graph.valueOf(field) : undefined;
        const misfit = type && resultMisfit(graph, field, type);
        if (!misfit) continue;
        const { hint, cure } = adviceFor(graph, field, type);
        yield {
          range: field.whole?.rangeOf(field.whole.parsed.root) ?? headOf(field.scalar),
          message: [mismatch(graph, field, type), misfit.detail, hint].filter(Boolean).join(" "),
          // kro does not compare a Graph's `ref` with a schema, so it meets this only when the Graph runs.
          ...(!graph.spec && field.position === "template" && field.resource?.external && { severity: "warning" }),
          cure,
          fixes: fixesFor(graph, field, type),
          acceptedBy: (release) => !field.whole && !release.joinsTemplates,
        };
      }
    },
  },
};

function mismatch(graph: TypedGraph, field: Field, type: Type): string {
  const actual = type.kind === "dyn" ? "its type is not known until it runs" : `this is ${describeType(type)}`;
  if (field.position === "forEach") return `\`forEach\` needs a list, but ${actual}.`;
  if (field.position !== "template") return `\`${field.position}\` needs a \`boolean\`, but ${actual}.`;
  const expected = describeType(graph.expectationOf(field).type);
  const path = code(pathText(field.path));
  return expected === describeType(type) ? `This does not fit ${path}.` : `${path} takes ${expected}, but ${actual}.`;
}

function adviceFor(graph: TypedGraph, field: Field, type: Type): { hint?: string; cure?: string } {
  const expected = graph.expectationOf(field).type;
  if (expected.kind === "bytes" && field.path[0] === "data")
    return { hint: "Put plain text under `stringData` instead." };
  const fromSpec = field.whole && selectionPath(field.whole.parsed.root)?.[1] === "spec";
  if (type.kind === "double" && expected.kind === "int") {
    if (graph.source.rendered) return { cure: "arktype's `'number'` is a float, so declare `'number.integer'`." };
    if (fromSpec) return { hint: "Declare the field as `integer`." };
  }
  const collapsed = type.kind === "list" && (expected.kind !== "list" || expected.element.kind === "struct");
  if (!graph.source.rendered || !collapsed || field.position !== "template") return {};
  return { hint: "TypeKro dropped a loop or a `.map` here, and left the bare list.", cure: "use `Cel.expr`." };
}

function fixesFor(graph: TypedGraph, field: Field, type: Type): Fix[] {
  const { whole } = field;
  if (!whole) return [];
  const { root } = whole.parsed;
  // `dyn` turns kro's check off, which is right only where that check is known to be too strict.
  const tooStrict = type.kind === "map" || (type.kind === "list" && type.element.kind === "map");
  const loosen: Rewrite = {
    title: "Skip kro's check with `dyn(…)`",
    safety: "unsafe",
    edits: surround(root, "dyn(", ")"),
  };
  // Text is no cure where the field takes an object or a list.
  const takesText = field.position === "template" && graph.expectationOf(field).type.kind === "string";
  const converted = conversions(root, type);
  return firstWorking(graph, whole, tooStrict && !takesText ? [loosen] : converted);
}
