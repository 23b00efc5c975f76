import { type Binary, type Expr, ungroup, walk } from "../../cel/ast";
import { soundExpressions } from "../../kro/model/expression-faults";
import { declarationOf } from "../../kro/model/presence/declarations";
import { chainOf, isHas, isMethod, pathOf } from "../../kro/model/presence/paths";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Expression } from "../../kro/read/node";
import { replace } from "../../text/edit";
import { unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import type { Report, Rule } from "../rule";
import { verified } from "../shared/cel-fixes";

export const idleGuard: Rule = {
  id: "runtime/idle-guard",
  severity: "warning",
  summary: "A test for an unset value cannot work: the field has a default, or an optional is compared with null.",
  check: {
    resource(graph) {
      const reports: Report[] = [];
      for (const expression of graph.source.rendered ? [] : soundExpressions(graph)) {
        const { field, parsed, text } = expression;
        if (!/null|has|orValue/.test(text)) continue;
        if (field.position === "includeWhen") reports.push(...idleTest(graph, expression, parsed.root));
        walk(parsed.root, (node) => {
          if (node.kind === "binary") reports.push(...comparedWithNull(graph, expression, node));
          else if (node.kind === "conditional") reports.push(...idleTest(graph, expression, node.test, node));
          else if (isMethod(node, /^orValue$/))
            reports.push(...behindDefault(graph, expression, node.target, node.args[0]));
        });
      }
      return reports;
    },
  },
};

function comparedWithNull(graph: TypedGraph, expression: Expression, node: Binary): Report[] {
  const isNull = (side: Expr) => side.kind === "literal" && side.type === "null";
  const other = isNull(node.right) ? node.left : isNull(node.left) ? node.right : undefined;
  if (!other || graph.checked(expression).types.get(other)?.kind !== "optional") return [];
  const differs = node.operator === "!=";
  const test = `${differs ? "" : "!"}${expression.textOf(other)}.hasValue()`;
  return [
    {
      range: expression.rangeOf(node),
      message: `An optional is never \`null\`, even when it is empty, so this is always ${differs}. Use \`hasValue()\`.`,
      fixes: unsafeFix("Test it with `hasValue()`", verified(graph, expression, [replace(node, test)])),
    },
  ];
}

/** A presence test that decides alone. Beside another, as in `has(a) && a != ""`, it does no harm. */
function idleTest(
  graph: TypedGraph,
  expression: Expression,
  test: Expr,
  choice?: { whenTrue: Expr; whenFalse: Expr },
): Report[] {
  const node = ungroup(test);
  if (node.kind === "unary") {
    return idleTest(
      graph,
      expression,
      node.operand,
      choice && { whenTrue: choice.whenFalse, whenFalse: choice.whenTrue },
    );
  }
  const read = isMethod(node, /^hasValue$/) ? node.target : node.kind === "call" && isHas(node) && node.args[0];
  if (!read) return [];
  const isFallback = choice && expression.textOf(choice.whenTrue).includes(expression.textOf(read).replaceAll("?", ""));
  return behindDefault(graph, expression, read, isFallback ? choice.whenFalse : undefined);
}

function behindDefault(graph: TypedGraph, expression: Expression, read: Expr, fallback: Expr | undefined): Report[] {
  const declaration = declarationOf(graph, expression, read);
  if (declaration?.schema.default === undefined) return [];
  // kro gives a struct its default unasked, so only a test that switches a resource on is surely a mistake.
  if (!declaration.syntax && (fallback || expression.field.position !== "includeWhen")) return [];
  const { root, steps } = chainOf(read);
  const isAlwaysThere = steps.slice(pathOf(root) === "$schema()" ? 1 : 0).every((step) => {
    const holder = declarationOf(graph, expression, step);
    return holder && (holder.required || holder.schema.default !== undefined);
  });
  const value = JSON.stringify(declaration.schema.default);
  if (!isAlwaysThere || root.kind !== "ident" || (fallback && isMereCaution(expression.textOf(fallback), value)))
    return [];
  const name = code(declaration.entry.name);
  return [
    {
      range: expression.rangeOf(read),
      message: declaration.syntax
        ? `${name} has the default ${code(value)}, so it is always set and ` +
          `${fallback ? "the fallback is never used" : "this test always gives the same answer"}. ` +
          "Remove the default, or compare with it."
        : `A field of ${name} has a default, so kro fills in ${name} for every instance, and this test always gives the same answer. ` +
          "Test one of its fields instead, such as a boolean `enabled`.",
      related: [{ range: declaration.entry.key, message: `${name} is declared here.` }],
    },
  ];
}

/** A fallback that repeats the default, or is empty, promises no other behaviour. */
function isMereCaution(fallback: string, value: string): boolean {
  const bare = (text: string) => text.replace(/[\s"']|\.0\b/g, "");
  return bare(fallback) === bare(value) || /^(|0|false|null|\[\]|\{\}|omit\(\))$/.test(bare(fallback));
}
