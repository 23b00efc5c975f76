import { parse } from "../../cel/parser";
import { isCondition } from "../../kro/model/scope";
import { isFrozenCondition } from "../../kro/model/typekro-leftovers";
import type { Field } from "../../kro/read/node";
import { replace, surround } from "../../text/edit";
import { type Fix, safeFix } from "../../text/finding";
import { editValue, trimValue } from "../../yaml/edits";
import { headOf } from "../../yaml/tree";
import type { Rule } from "../rule";

export const notOneExpression: Rule = {
  id: "graph/not-one-expression",
  severity: "error",
  summary: "A condition or a `forEach` list is not exactly one `${…}`.",
  check: {
    *resource({ source, release }) {
      for (const field of source.fields) {
        const condition = isCondition(field, release) && field.path.length === 2;
        if (field.whole || field.position === "template" || (field.position === "status" && !condition)) continue;
        if (isFrozenCondition(field, source) || field.expressions.some(({ wellFormed }) => !wellFormed)) continue;
        const what = condition ? "A status condition" : `Each \`${field.position}\` entry`;
        yield {
          range: headOf(field.scalar),
          message: `${what} must be exactly one \`\${…}\`, ${diagnosis(field)}.`,
          fixes: fixesFor(field),
          acceptedBy: (other) => condition && !other.customConditions,
        };
      }
    },
  },
};

function diagnosis(field: Field): string {
  if (field.padded)
    return `and this has ${field.scalar.value.endsWith("\n") ? "a line break after it" : "white space around it"}`;
  if (field.unclosed.length > 0) return "and this one never closes";
  return field.expressions.length === 0 ? "and this is plain text" : "with nothing outside the braces";
}

function fixesFor(field: Field): Fix[] {
  const { scalar, expressions } = field;
  if (field.padded)
    return safeFix(
      scalar.style === "block" ? "Strip the block's last line break" : "Remove the white space",
      trimValue(scalar),
    );
  const inlined = expressions.reduceRight(
    (text, { outer, text: inner }) => `${text.slice(0, outer.start)}(${inner})${text.slice(outer.end)}`,
    scalar.value,
  );
  if (scalar.value !== scalar.value.trim() || parse(inlined).errors.length > 0) return [];
  const edits = [
    ...surround({ start: 0, end: scalar.value.length }, "${", "}"),
    ...expressions.flatMap(({ outer: { start, end } }) => [
      replace({ start, end: start + 2 }, "("),
      replace({ start: end - 1, end }, ")"),
    ]),
  ];
  return safeFix("Make it one expression", editValue(scalar, edits));
}
