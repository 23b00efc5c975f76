import type { Expr } from "../../cel/ast";
import { cached, memoized, memoizedPerPart } from "../../text/memo";
import { specFieldsReachedBy, union } from "../model/input-reads";
import { namesSeenByKro, type SpecFields, specFieldsReadBy } from "../model/references";
import { bindingOf } from "../model/scope";
import type { TypedGraph } from "../model/typed-graph";
import type { Expression, Field, GraphNode } from "../read/node";

type Subject = GraphNode | Field | Expr;

const resultsOf = memoized((_: TypedGraph) => cached((_choice: string) => new Map<Subject, unknown>()));

/** The spec fields that decide a value. Nothing if more does, such as an iterator, or a resource that is not waited for. */
const readsOf = memoizedPerPart((graph: TypedGraph, expression: Expression): SpecFields | undefined => {
  const { free } = graph.checked(expression);
  if (namesSeenByKro(graph, expression).length < free.length) return undefined;
  const reads = [specFieldsReadBy([expression])];
  for (const name of new Set(free.map((ident) => ident.name))) {
    const binding = bindingOf(name, expression.field, graph);
    if (binding?.kind === "schema") continue;
    if (binding?.kind !== "resource" || graph.source.scope.isRepeated(name)) return undefined;
    reads.push(specFieldsReachedBy(graph, binding.resource));
  }
  return union(reads);
});

const readsOfField = memoizedPerPart((graph: TypedGraph, { expressions }: Field): SpecFields | undefined => {
  const reads = expressions.map((expression) => readsOf(graph, expression));
  return reads.every((each) => each !== undefined) ? union(reads) : undefined;
});

/**
 * What the trials of one RGD have in common. Each differs from the smallest instance in one spec field, so whatever
 * does not read that field is worked out once for all of them, and the rest once for each choice.
 */
export class SharedWork {
  private readonly ofSmallest: Map<Subject, unknown>;
  private readonly ofChoice: Map<Subject, unknown>;

  constructor(
    private readonly graph: TypedGraph,
    private readonly choice?: { readonly field: string; readonly key: string },
  ) {
    this.ofSmallest = resultsOf(graph.whole)("");
    this.ofChoice = resultsOf(graph.whole)(choice?.key ?? "");
  }

  ofResource<Result>(resource: GraphNode, compute: () => Result): Result {
    return this.#once(resource, specFieldsReachedBy(this.graph, resource), compute);
  }

  ofField<Result>(field: Field, compute: () => Result): Result {
    return this.#once(field, readsOfField(this.graph, field), compute);
  }

  ofExpression<Result>(expression: Expression, compute: () => Result): Result {
    return this.#once(expression.parsed.root, readsOf(this.graph, expression), compute);
  }

  #once<Result>(subject: Subject, read: SpecFields | undefined, compute: () => Result): Result {
    if (!read) return compute();
    const { choice } = this;
    const results = choice && (read === "any" || read.has(choice.field)) ? this.ofChoice : this.ofSmallest;
    const known = results.get(subject) as Result | undefined;
    if (known) return known;
    const result = compute();
    results.set(subject, result);
    return result;
  }
}
