import { findInterpolations } from "../../kro/read/interpolation";
import { replace, type TextEdit } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import type { Range } from "../../text/range";
import { singleQuoted } from "../../yaml/edits";
import { sourceRange } from "../../yaml/offsets";
import { entriesOf, isText, type Mapping, type Path, visit } from "../../yaml/tree";
import type { Rule } from "../rule";

export const expressionInKey: Rule = {
  id: "structure/expression-in-key",
  severity: "warning",
  summary: "A template key holds an expression, which kro never evaluates.",
  check: {
    resource: (graph) =>
      graph.source.resources.flatMap(({ body }) =>
        keysWithExpressions(body).map(({ range, mapping, path }) => ({
          range,
          message: `kro does not evaluate expressions in keys, so this key is sent as written. Build the whole map in one expression.`,
          // Unsafe: the map's layout is lost, and every value must then be a string.
          fixes: unsafeFix(
            "Build the map with CEL",
            path.join() === "metadata" || path.length === 0 ? undefined : asCelMap(mapping),
          ),
        })),
      ),
  },
};

function keysWithExpressions(body: Mapping | undefined) {
  const found: { range: Range; mapping: Mapping; path: Path }[] = [];
  if (!body) return found;
  visit(body, (mapping, path) => {
    if (mapping.kind !== "map") return;
    mapping.entries.forEach(({ key }, name) => {
      const first = name.includes("${") ? findInterpolations(name).found[0] : undefined;
      if (first) found.push({ range: sourceRange(key, first), mapping, path: [...path] });
    });
  });
  return found;
}

function asCelMap(mapping: Mapping): TextEdit[] | undefined {
  const written = mapping.source.slice(mapping.start, mapping.end).trimEnd();
  const pairs = entriesOf(mapping).map(({ name, value }) => isText(value) && `${asCel(name)}: ${asCel(value.value)}`);
  if (pairs.includes(false) || /(^|\s)[#&*]/.test(written)) return undefined;
  return [
    replace({ start: mapping.start, end: mapping.start + written.length }, singleQuoted(`\${{${pairs.join(", ")}}}`)),
  ];
}

function asCel(template: string): string {
  const parts: string[] = [];
  let done = 0;
  for (const { start, end } of findInterpolations(template).found) {
    if (start > done) parts.push(JSON.stringify(template.slice(done, start)));
    const text = template.slice(start + 2, end - 1).trim();
    parts.push(/^[\w.]+$/.test(text) ? text : `(${text.replace(/\s*\n\s*/g, " ")})`);
    done = end;
  }
  if (done < template.length || parts.length === 0) parts.push(JSON.stringify(template.slice(done)));
  return parts.join(" + ");
}
