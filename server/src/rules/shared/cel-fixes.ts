import { type Expr, walk } from "../../cel/ast";
import { parse } from "../../cel/parser";
import type { Type } from "../../cel/types";
import { isStep, type Step } from "../../kro/model/presence/paths";
import { resultMisfit } from "../../kro/model/result";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Expression } from "../../kro/read/node";
import { applyEdits, insert, surround, type TextEdit } from "../../text/edit";
import { type Fix, unsafeFix } from "../../text/finding";

/** A change to an expression's text, which may or may not help. */
export type Rewrite = Fix;

/** File edits for a rewrite that removes an error and, if it was the last, leaves a result that fits. */
export function verified(
  graph: TypedGraph,
  expression: Expression,
  edits: readonly TextEdit[],
): TextEdit[] | undefined {
  const { field } = expression;
  const parsed = parse(applyEdits(expression.text, edits));
  if (parsed.errors.length > 0) return undefined;
  const { errors, type, free } = graph.checkIn(field, parsed.root);
  const before = graph.checked(expression);
  const fits = () => (field.whole ? !resultMisfit(graph, field, type) : graph.isText(type));
  const helps = errors.length > 0 ? errors.length < before.errors.length : fits();
  const own = (idents: typeof free) => idents.filter(({ name }) => name === field.resource?.id).length;
  const readsItself = field.position !== "readyWhen" && own(free) > own(before.free);
  return helps && !readsItself ? expression.edit(...edits) : undefined;
}

/** The first rewrite that works, as a fix. */
export function firstWorking(graph: TypedGraph, expression: Expression, rewrites: readonly Rewrite[]): Fix[] {
  for (const rewrite of rewrites) {
    const edits = verified(graph, expression, rewrite.edits);
    if (edits) return [{ ...rewrite, edits }];
  }
  return [];
}

/** Turns `a.b` into `a.?b`, and `a[0]` into `a[?0]`. */
export const makeOptional = (expression: Expression, step: Step): TextEdit =>
  insert(step.kind === "select" ? step.field.start : expression.text.indexOf("[", step.operand.end) + 1, "?");

/** Makes a step optional, and puts an empty fallback at the end of its chain. */
export function optionalReadFix(graph: TypedGraph, expression: Expression, step: Expr): Fix[] {
  if (!isStep(step)) return [];
  const outer = new Map<Expr, Expr>();
  walk(expression.parsed.root, (node) => isStep(node) && outer.set(node.operand, node));
  let end: Expr = step;
  for (let next = outer.get(end); next; next = outer.get(end)) end = next;
  const value = graph.checked(expression).types.get(end);
  const [rewrite] = value ? conversions(end, { kind: "optional", value }) : [];
  const edits = rewrite && verified(graph, expression, [makeOptional(expression, step), ...rewrite.edits]);
  return unsafeFix("Read it with `?` and a fallback", edits);
}

const EMPTY: Partial<Record<Type["kind"], string>> = {
  string: '""',
  dyn: '""',
  int: "0",
  double: "0.0",
  bool: "false",
  list: "[]",
  map: "{}",
};

const convert = (node: Expr, name: string, safety: Fix["safety"]): Rewrite => ({
  title: `Convert with \`${name}(…)\``,
  safety,
  edits: surround(node, `${name}(`, ")"),
});

/** The usual ways to turn a value of this type into another, the likeliest first. */
export function conversions(node: Expr, type: Type): Rewrite[] {
  switch (type.kind) {
    case "optional": {
      const empty = EMPTY[type.value.kind];
      if (!empty) return [];
      const loose = node.kind === "binary" || node.kind === "conditional";
      const [open, call] = [loose ? "(" : "", `${loose ? ")" : ""}.orValue(${empty})`];
      const title = `Add \`.orValue(${empty})\``;
      return [
        { title, safety: "unsafe", edits: loose ? surround(node, open, call) : [insert(node.end, call)] },
        { title: `${title} and \`string(…)\``, safety: "unsafe", edits: surround(node, `string(${open}`, `${call})`) },
      ];
    }
    case "int":
      return [convert(node, "double", "safe"), convert(node, "string", "safe")];
    case "double":
      return [convert(node, "string", "safe"), convert(node, "int", "unsafe")];
    case "bool":
    case "uint":
    case "duration":
    case "timestamp":
      return [convert(node, "string", "safe")];
    case "bytes":
      return [convert(node, "base64.encode", "unsafe")];
    case "dyn":
      return [convert(node, "bool", "safe")];
    case "list":
    case "map":
    case "struct":
      return [convert(node, "json.marshal", "unsafe")];
    default:
      return [];
  }
}
