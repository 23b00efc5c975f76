import { parse } from "../../cel/parser";
import { literalFaults } from "../../kro/model/literals";
import { resultMisfit } from "../../kro/model/result";
import type { TypedGraph } from "../../kro/model/typed-graph";
import { findInterpolations } from "../../kro/read/interpolation";
import type { Field } from "../../kro/read/node";
import { applyEdits, insert, type TextEdit } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import { touches } from "../../text/range";
import { editValue } from "../../yaml/edits";
import { sourceRange } from "../../yaml/offsets";
import type { Rule } from "../rule";

export const unclosedExpression: Rule = {
  id: "runtime/unclosed-expression",
  severity: "warning",
  summary: "A `${` never closes, so kro sends it as text, or from 0.10 on refuses it.",
  check: {
    *resource(graph) {
      for (const field of graph.source.fields) {
        const [start] = field.unclosed;
        if (start === undefined || isRefused(graph, field)) continue;
        yield {
          range: sourceRange(field.scalar, { start, end: start + 2 }),
          severity: graph.release.refusesUnclosed ? "error" : "warning",
          message: graph.release.refusesUnclosed
            ? "This `${` never closes. Look for a missing `}` or an unpaired quote."
            : 'This `${` never closes, so kro sends it as text. Look for a missing `}` or an unpaired `"`. ' +
              "The upgrade notes for kro 0.10 make it an error.",
          acceptedBy: (release) => !release.refusesUnclosed,
          fixes: unsafeFix("Close the expression", closing(graph, field, start)),
        };
      }
    },
  },
};

/** Whether another rule has already reported this value. */
function isRefused(graph: TypedGraph, { position, scalar, expressions }: Field): boolean {
  if (position !== "template" && (position !== "status" || expressions.length === 0)) return true;
  return (
    graph.source.file.traps.some(({ range }) => touches(range, scalar)) ||
    literalFaults(graph).some((fault) => fault.fault === "wrong-type" && fault.node === scalar)
  );
}

/** A `}` at the end of the line, or else after the first path, where that gives an expression that kro takes. */
function closing(graph: TypedGraph, field: Field, start: number): TextEdit[] | undefined {
  const { value } = field.scalar;
  const rest = value.slice(start + 2);
  for (const text of [/^.*\S/.exec(rest)?.[0], /^[\w.]*\w/.exec(rest)?.[0]]) {
    const { root, errors } = parse(text ?? "");
    if (!text || errors.length > 0) continue;
    const checked = graph.checkIn(field, root);
    const fits =
      text.length + 2 === value.length ? !resultMisfit(graph, field, checked.type) : graph.isText(checked.type);
    const edits = [insert(start + 2 + text.length, "}")];
    const closes = findInterpolations(applyEdits(value, edits), graph.release.quotes).unclosed.length === 0;
    if (checked.errors.length === 0 && fits && closes) return editValue(field.scalar, edits);
  }
  return undefined;
}
