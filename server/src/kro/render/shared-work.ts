import type { Expr } from "../../cel/ast";
import { cached, memoized } from "../../text/memo";
import { specFieldsReachedBy } from "../model/input-reads";
import { type SpecFields, specFieldsReadBy } from "../model/references";
import type { TypedRgd } from "../model/typed-rgd";
import type { Expression, GraphNode } from "../read/node";

const resultsOf = memoized((_: TypedRgd) => cached((_choice: string) => new Map<GraphNode | Expr, unknown>()));

const readsOf = memoized((rgd: TypedRgd) =>
  cached((expression: Expression): SpecFields | undefined => {
    const hidden = expression.field.resource?.iterators.some(({ name }) => name === "schema");
    const readsOnlyInstance = !hidden && rgd.checked(expression).free.every(({ name }) => name === "schema");
    return readsOnlyInstance ? specFieldsReadBy([expression]) : undefined;
  }),
);

/**
 * What the trials of one RGD have in common. Each differs from the smallest instance in one spec field, so whatever
 * does not read that field is worked out once for all of them, and the rest once for each choice.
 */
export class SharedWork {
  constructor(
    private readonly rgd: TypedRgd,
    private readonly choice?: { readonly field: string; readonly key: string },
  ) {}

  ofResource<Result>(resource: GraphNode, compute: () => Result): Result {
    return this.#once(resource, specFieldsReachedBy(this.rgd, resource), compute);
  }

  ofExpression<Result>(expression: Expression, compute: () => Result): Result {
    const read = readsOf(this.rgd.whole)(expression);
    return read ? this.#once(expression.parsed.root, read, compute) : compute();
  }

  #once<Result>(subject: GraphNode | Expr, read: SpecFields, compute: () => Result): Result {
    const { choice } = this;
    const results = resultsOf(this.rgd.whole)(choice && (read === "any" || read.has(choice.field)) ? choice.key : "");
    if (!results.has(subject)) results.set(subject, compute());
    return results.get(subject) as Result;
  }
}
