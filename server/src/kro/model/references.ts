import { type Expr, type Ident, selectionPath, walk } from "../../cel/ast";
import { propertyName } from "../../cel/property-names";
import { memo } from "../../text/memo";
import { contains } from "../../text/range";
import type { Expression } from "../read/node";
import type { TypedGraph } from "./typed-graph";

/**
 * The root names that kro sees in an expression. It binds a macro's variable before it reads the macro's own
 * receiver, so it misses the outer `web` in `web.map(web, …)`.
 */
export function namesSeenByKro(graph: TypedGraph, expression: Expression): readonly Ident[] {
  const { free, locals } = graph.checked(expression);
  if (!locals.some(({ declaration }) => free.some(({ name }) => name === declaration.name))) return free;
  const declared = new Set<unknown>(locals.map(({ declaration }) => declaration));
  const hidden = new Set<Ident>();
  walk(expression.parsed.root, (node, macro) => {
    if (node.kind !== "ident" || !macro || !declared.has(node)) return;
    for (const ident of free) if (ident.name === node.name && contains(macro, ident)) hidden.add(ident);
  });
  return free.filter((ident) => !hidden.has(ident));
}

/** Every name in a tree, bound by a macro or not. It needs no types. */
export const namesIn = memo((root: Expr): string[] => {
  const names = new Set<string>();
  walk(root, (node) => void (node.kind === "ident" && names.add(node.name)));
  return [...names];
});

/** The top-level spec fields that a tree reads. `undefined` among them stands for the whole spec. */
const specFieldsIn = memo((root: Expr): (string | undefined)[] => {
  const fields: (string | undefined)[] = [];
  walk(root, (node, parent) => {
    const [name, section = "spec", field] = parent?.kind === "select" ? [] : (selectionPath(node) ?? []);
    if (name === "schema" && section === "spec") fields.push(field && propertyName(field));
  });
  return fields;
});

export type SpecFields = ReadonlySet<string> | "any";

export function specFieldsReadBy(expressions: readonly Expression[]): SpecFields {
  const fields = new Set<string>();
  for (const { wellFormed, parsed } of expressions) {
    if (!wellFormed) return "any";
    for (const field of specFieldsIn(parsed.root)) {
      if (field === undefined) return "any";
      fields.add(field);
    }
  }
  return fields;
}
