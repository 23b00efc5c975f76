import { walk } from "../../cel/ast";
import { isCelKeyword } from "../../cel/property-names";
import { replace, type TextEdit } from "../../text/edit";
import { contains, type Range } from "../../text/range";
import { editValue } from "../../yaml/edits";
import type { Expression, Field } from "../read/node";
import type { TypedGraph } from "./typed-graph";

/** Whether CEL could not read `name` as one identifier, as with `my-app` or `namespace`. */
export const isUnspellable = (name: string): boolean => isCelKeyword(name) || !/^[a-zA-Z_]\w*$/.test(name);

/** Where an expression uses `name` as a root, as ranges of its text. */
export function usesOf(graph: TypedGraph, expression: Expression, name: string): Range[] {
  if (!name || !expression.text.includes(name)) return [];
  if (!isUnspellable(name)) return graph.checked(expression).free.filter((ident) => ident.name === name);
  // The tree has no node for such a name, so it is looked for between the string literals.
  const { text } = expression;
  const literals: Range[] = [];
  walk(expression.parsed.root, (node) => {
    if (node.kind === "literal" && node.type === "string") literals.push(node);
  });
  const uses: Range[] = [];
  for (let start = text.indexOf(name); start >= 0; start = text.indexOf(name, start + name.length)) {
    const use = { start, end: start + name.length };
    const alone = !/[\w.?]/.test(text.charAt(start - 1)) && !/\w/.test(text.charAt(use.end));
    if (alone && !literals.some((literal) => contains(literal, use))) uses.push(use);
  }
  return uses;
}

/** Renames every use of a root name in these fields. */
export function renameUses(graph: TypedGraph, fields: readonly Field[], from: string, to: string): TextEdit[] {
  return fields.flatMap((field) => {
    const edits = field.expressions.flatMap((expression) =>
      usesOf(graph, expression, from).map((use) => replace(expression.inValue(use), to)),
    );
    return edits.length > 0 ? editValue(field.scalar, edits) : [];
  });
}
