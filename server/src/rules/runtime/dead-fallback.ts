import { type Conditional, children, type Expr, type Ident, selectionPath, walk } from "../../cel/ast";
import { soundExpressions } from "../../kro/model/expression-faults";
import { canGive, contradiction, isFallbackCall } from "../../kro/model/guards";
import { inclusionOf } from "../../kro/model/inclusion";
import { isPresenceTest, macrosIn } from "../../kro/model/presence/paths";
import { namesSeenByKro } from "../../kro/model/references";
import { bindingOf } from "../../kro/model/scope";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { Expression, Field, GraphNode } from "../../kro/read/node";
import { memo } from "../../text/memo";
import { contains } from "../../text/range";
import { code } from "../../text/words";
import type { Report, Rule } from "../rule";

export const deadFallback: Rule = {
  id: "runtime/dead-fallback",
  severity: "warning",
  summary: "A fallback for a skipped resource never runs, because naming that resource skips the reader.",
  check: {
    *resource(graph) {
      const reported = new Set<string>();
      for (const expression of soundExpressions(graph)) {
        const { resource: reader, position } = expression.field;
        const uses = position === "readyWhen" ? [] : skippableUses(graph, expression);
        if (uses.length === 0) continue;
        if (!reader) yield* inStatus(graph, expression, uses);
        for (const { ident, target, condition } of reader ? guardedUses(graph, expression, reader, uses) : []) {
          const pair = `${reader?.id} ${target.id}`;
          if (reported.has(pair)) continue;
          reported.add(pair);
          yield {
            range: expression.rangeOf(ident),
            message:
              `The fallback does not run when ${code(target.id)} is skipped: kro then skips ${code(reader?.id ?? "")} too, ` +
              `because it names ${code(target.id)}. Build the value from ${graph.spec ? "`schema`" : "a `def`"}, or write one resource for each case.`,
            related: [skippedBy(target, condition)],
          };
        }
      }
    },
  },
};

const skippedBy = (target: GraphNode, { scalar }: Field) => ({
  range: scalar,
  message: `${code(target.id)} is skipped when this is false.`,
});

interface Use {
  readonly ident: Ident;
  readonly target: GraphNode;
}

function skippableUses(graph: TypedGraph, expression: Expression): Use[] {
  return namesSeenByKro(graph, expression).flatMap((ident) => {
    const binding = bindingOf(ident.name, expression.field, graph);
    const target = binding?.kind === "resource" ? binding.resource : undefined;
    return target && inclusionOf(graph).requirements(target).length > 0 ? { ident, target } : [];
  });
}

/** The whole paths that an expression reads, such as `schema.spec.cache.enabled`. */
const pathsIn = memo((root: Expr): Set<string> => {
  const paths = new Set<string>();
  walk(root, (node, parent) => {
    const path = node.kind === "select" && parent?.kind !== "select" ? selectionPath(node) : undefined;
    if (path) paths.add(path.join("."));
  });
  return paths;
});

const pathsOf = ({ whole }: Field): string[] => (whole ? [...pathsIn(whole.parsed.root)] : []);

/** Every object has these, so to ask for one is to ask whether the resource exists. */
const ALWAYS_SET = /^(apiVersion|kind|metadata(\.(name|uid))?)$/;

/** The uses that the author shields from a condition which the reader itself does not have. */
function guardedUses(graph: TypedGraph, expression: Expression, reader: GraphNode, uses: readonly Use[]) {
  const ternaries: Conditional[] = [];
  const probes: Expr[] = [];
  walk(expression.parsed.root, (node, parent) => {
    if (node.kind === "conditional") ternaries.push(node);
    if (node.kind !== "select" || parent?.kind === "select" || !isPresenceTest(graph, expression, node, parent)) return;
    if (ALWAYS_SET.test(selectionPath(node)?.slice(1).join(".") ?? "")) probes.push(node);
  });
  const own = new Set(reader.includeWhen.flatMap(pathsOf));
  return uses.flatMap(({ ident, target }) => {
    const names = (part: Expr) => uses.some((use) => use.target === target && contains(part, use.ident));
    const tests = ternaries
      .filter((node) => contains(node, ident) && !names(node.test) && names(node.whenTrue) !== names(node.whenFalse))
      .map(({ test }) => pathsIn(test));
    const probed = expression.field.position !== "includeWhen" && probes.some((probe) => contains(probe, ident));
    const isShielded = (path: string) => !own.has(path) && (probed || tests.some((paths) => paths.has(path)));
    const condition = inclusionOf(graph)
      .conditions(target)
      .find((each) => pathsOf(each).some(isShielded));
    return condition ? { ident, target, condition } : [];
  });
}

/** A status field is never skipped, but even `has()` and `.?` fail on a resource that is. */
function inStatus(graph: TypedGraph, expression: Expression, uses: readonly Use[]): Report[] {
  const inclusion = inclusionOf(graph);
  const byIdent = new Map<Expr, Use>(uses.map((use) => [use.ident, use]));
  const alwaysRead = (node: Expr): Use[] => {
    const use = byIdent.get(node);
    if (use) return [use];
    if (node.kind === "conditional") return alwaysRead(node.test);
    if (node.kind === "binary" && (node.operator === "&&" || node.operator === "||")) return [];
    const lazy = node.kind === "call" && (isFallbackCall(node) || macrosIn(graph, expression)(node));
    return (lazy ? children(node).slice(0, 1) : children(node)).flatMap(alwaysRead);
  };
  const targets = [...new Set(uses.map(({ target }) => target))];
  /** The resources without which a test cannot have the outcome. */
  const needs = (test: Expr, outcome: boolean) =>
    targets.filter(
      (absent) => !canGive(test, outcome, (plain) => !alwaysRead(plain).some(({ target }) => target === absent)),
    );
  const reports: Report[] = [];
  const judge = (needed: Iterable<GraphNode>, fallback: Expr) => {
    for (const first of reports.length === 0 ? needed : []) {
      const excludes = ({ target }: Use) =>
        contradiction([...inclusion.requirements(first), ...inclusion.requirements(target)]);
      const dead = uses.find((use) => use.target !== first && contains(fallback, use.ident) && excludes(use));
      const [condition] = (dead && excludes(dead)) ?? [];
      if (!dead || !condition) continue;
      reports.push({
        range: expression.rangeOf(dead.ident),
        message:
          `This never gives a value: ${code(dead.target.id)} exists only when ${code(first.id)} is skipped, and then ` +
          `reading ${code(first.id)} fails, even with \`has()\` or \`.?\`, and the field stays unset. Choose by the \`includeWhen\` condition instead.`,
        related: [skippedBy(first, condition.field)],
      });
      return;
    }
  };
  walk(expression.parsed.root, (node) => {
    if (node.kind === "conditional") {
      judge(needs(node.test, true), node.whenTrue);
      judge(needs(node.test, false), node.whenFalse);
    } else if (isFallbackCall(node)) for (const fallback of node.args) judge(needs(node.target, true), fallback);
  });
  return reports;
}
