import { children, type Expr, stringConstant, ungroup } from "../../../cel/ast";
import { soundExpressions } from "../../../kro/model/expression-faults";
import { resultMisfit } from "../../../kro/model/result";
import type { TypedGraph } from "../../../kro/model/typed-graph";
import { isStub } from "../../../kro/model/typekro-leftovers";
import type { Expression, GraphNode } from "../../../kro/read/node";
import { memberOf, type Schema } from "../../../kube/schema/schema";
import { memoized } from "../../../text/memo";
import type { Path } from "../../../yaml/tree";

/** An external reference is only read, and a stub is reported as that. */
export const isApplied = ({ source }: TypedGraph, resource: GraphNode): boolean =>
  !!resource.body && !resource.external && resource.role !== "def" && !(source.rendered && isStub(resource));

/** The whole expressions whose results kro has no objection to. */
export const acceptedResults = memoized((graph: TypedGraph): Expression[] =>
  soundExpressions(graph).filter(
    (expression) =>
      expression.field.whole === expression && !resultMisfit(graph, expression.field, graph.resultOf(expression)),
  ),
);

/** A literal that an expression writes into an object as it is. */
export interface ResultLiteral {
  readonly expression: Expression;
  readonly node: Expr;
  readonly schema: Schema;
  /** Every item of a list that the expression makes counts as the first. */
  readonly path: Path;
}

export const resultLiterals = memoized((graph: TypedGraph): ResultLiteral[] => {
  const literals: ResultLiteral[] = [];
  for (const expression of acceptedResults(graph)) {
    const { field, parsed } = expression;
    if (field.position !== "template" || field.resource?.external || field.path[0] === "status") continue;
    const descend = (part: Expr, schema: Schema | undefined, path: Path): void => {
      const node = ungroup(part);
      if (!schema) return;
      if (node.kind === "literal" || node.kind === "map") literals.push({ expression, node, schema, path });
      for (const { key, value } of node.kind === "map" ? node.entries : []) {
        const name = stringConstant(key);
        if (name !== undefined) descend(value, memberOf(schema, name), [...path, name]);
      }
      for (const item of itemsMadeBy(node)) descend(item, schema.items, [...path, 0]);
      for (const inner of passedOnBy(node, schema)) descend(inner, schema, path);
    };
    descend(parsed.root, graph.expectationOf(field).schema, field.path);
  }
  return literals;
});

function itemsMadeBy(node: Expr): readonly Expr[] {
  if (node.kind === "list") return children(node);
  return node.kind === "call" && /^(map|transformList)$/.test(node.name.text) ? node.args.slice(-1) : [];
}

function passedOnBy(node: Expr, schema: Schema): readonly Expr[] {
  if (node.kind === "conditional") return [node.whenTrue, node.whenFalse];
  if (node.kind === "binary") return node.operator === "+" && schema.items ? children(node) : [];
  if (node.kind !== "call") return [];
  if (node.name.text === "bind") return node.args.slice(-1);
  return /^(dyn|merge|orValue)$/.test(node.name.text) ? children(node) : [];
}
