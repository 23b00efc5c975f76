import { celExpressions } from "../../kro/model/expression-faults";
import type { Expression } from "../../kro/read/node";
import { replace } from "../../text/edit";
import { safeFix } from "../../text/finding";
import { editValue } from "../../yaml/edits";
import { sourceRange } from "../../yaml/offsets";
import type { Report, Rule } from "../rule";

export const syntax: Rule = {
  id: "cel/syntax",
  severity: "error",
  summary: "An expression is not valid CEL.",
  check: {
    resource: (graph) =>
      celExpressions(graph)
        .filter(({ wellFormed }) => !wellFormed)
        .flatMap((expression) => describe(expression, graph.release.quotes)),
  },
};

function describe(expression: Expression, quotes: string): Report[] {
  const { field, outer, parsed, text } = expression;
  const quoted = quotes.includes("'") ? undefined : singleQuotedTrouble(expression);
  if (quoted) return [quoted];
  if (outer.nested !== undefined) {
    return [
      {
        range: sourceRange(field.scalar, { start: outer.nested, end: outer.nested + 2 }),
        message: "An expression cannot hold another `${`. Use the name alone, or close the first expression before it.",
      },
    ];
  }
  if (!text.trim()) return [{ range: expression.range, message: "This expression is empty." }];
  return parsed.errors.map(({ range, message }) => ({ range: expression.rangeOf(range), message }));
}

/** kro finds an expression's end knowing only of double quotes, so a brace in single quotes misleads it. */
function singleQuotedTrouble({ field: { scalar }, outer }: Expression): Report | undefined {
  for (const found of scalar.value.slice(outer.start).matchAll(/"(?:[^"\\]|\\.)*"|'((?:[^'\\\n]|\\.)*)'/g)) {
    const [written, content] = found;
    const range = { start: outer.start + found.index, end: outer.start + found.index + written.length };
    if (range.start >= outer.end) break;
    const misleads = range.end >= outer.end || ((outer.nested ?? -1) > range.start && (outer.nested ?? -1) < range.end);
    if (content === undefined || !misleads || !scalar.value.includes("}", range.end)) continue;
    const doubled = `"${content.replace(/\\.|"/g, (part) => (part === '"' ? '\\"' : part))}"`;
    return {
      range: sourceRange(scalar, range),
      message:
        "kro skips only double-quoted text when it looks for an expression's braces, so this string needs double quotes.",
      fixes: safeFix("Use double quotes", editValue(scalar, [replace(range, doubled)])),
      acceptedBy: ({ quotes }) => quotes.includes("'"),
    };
  }
  return undefined;
}
