import { children, type Expr, stringConstant, ungroup } from "../../../cel/ast";
import { soundExpressions } from "../../../kro/model/expression-faults";
import { isCrd } from "../../../kro/model/literals";
import { resultMisfit } from "../../../kro/model/result";
import type { TypedGraph } from "../../../kro/model/typed-graph";
import { isStub } from "../../../kro/model/typekro-leftovers";
import { type WrittenValue, writtenValues } from "../../../kro/model/written-values";
import type { Expression, GraphNode } from "../../../kro/read/node";
import { memberOf, type Schema, UNKNOWN_SCHEMA } from "../../../kube/schema/schema";
import { memoized } from "../../../text/memo";
import type { Path } from "../../../yaml/tree";

export interface Template {
  readonly resource: GraphNode;
  /** Its schema comes from Go types, so it cannot tell an empty value from an absent one. */
  readonly builtIn: boolean;
  readonly values: readonly WrittenValue[];
}

/** An external reference is only read, and a stub is reported as that. */
export const isApplied = ({ source }: TypedGraph, resource: GraphNode): boolean =>
  !!resource.body && !resource.external && !(source.rendered && isStub(resource));

export const templatesOf = memoized((graph: TypedGraph): Template[] =>
  graph.source.resources.flatMap((resource) => {
    const { body, gvk } = resource;
    if (!body || !isApplied(graph, resource)) return [];
    const schema = isCrd(resource) ? undefined : graph.definitionOf(resource)?.schema;
    const builtIn = graph.catalog.bundled.kinds.some(({ group, kind }) => group === gvk?.group && kind === gvk.kind);
    return { resource, builtIn, values: writtenValues(body, schema ?? UNKNOWN_SCHEMA) };
  }),
);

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
      for (const item of itemsMadeBy(node)) descend(item, schema.items, path);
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
