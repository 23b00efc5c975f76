import { type Ident, walk } from "../cel/ast";
import { contains } from "../text/range";
import type { Expression } from "./expression";
import type { TypedRgd } from "./typed";

/**
 * The root names that kro sees in an expression. It binds a macro's variable before it reads the macro's own
 * receiver, so it misses the outer `web` in `web.map(web, …)`.
 */
export function namesSeenByKro(rgd: TypedRgd, expression: Expression): readonly Ident[] {
  const { free, locals } = rgd.checked(expression);
  if (locals.length === 0) return free;
  const declared = new Set<unknown>(locals.map(({ declaration }) => declaration));
  const hidden = new Set<Ident>();
  walk(expression.parsed.root, (node, macro) => {
    if (node.kind !== "ident" || !macro || !declared.has(node)) return;
    for (const ident of free) if (ident.name === node.name && contains(macro, ident)) hidden.add(ident);
  });
  return free.filter((ident) => !hidden.has(ident));
}
