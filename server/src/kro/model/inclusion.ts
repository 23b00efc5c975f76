import { cached, memoized } from "../../text/memo";
import type { Field, GraphNode } from "../read/node";
import { type Clause, clausesOf } from "./guards";
import { withDependencies } from "./topology";
import type { TypedGraph } from "./typed-graph";

export interface Requirement extends Clause {
  /** The `includeWhen` entry that it is part of. */
  readonly field: Field;
}

const requirementsIn = (field: Field): Requirement[] => {
  const { whole, scalar } = field;
  const clauses = whole?.wellFormed ? clausesOf(whole.parsed.root) : [{ test: scalar.value, outcome: true }];
  return clauses.map((clause) => ({ ...clause, field }));
};

/** What decides whether each resource exists. kro skips a resource whenever it skips one that the resource names. */
class Inclusion {
  private readonly requirementsIn = cached(requirementsIn);
  private readonly unconditional: boolean;

  constructor(private readonly graph: TypedGraph) {
    this.unconditional = graph.source.resources.every(({ includeWhen }) => includeWhen.length === 0);
  }

  /** The resource's own `includeWhen` entries, and then those that it inherits. */
  readonly conditions = cached((resource: GraphNode): Field[] => {
    if (this.unconditional) return [];
    return [...withDependencies(this.graph, [resource])].flatMap(({ includeWhen }) => includeWhen);
  });

  readonly requirements = cached((resource: GraphNode): Requirement[] =>
    this.conditions(resource).flatMap(this.requirementsIn),
  );

  /** Whether `other` provably exists whenever `resource` does. */
  implies(resource: GraphNode, other: GraphNode): boolean {
    const key = ({ test, outcome }: Clause) => `${outcome} ${test}`;
    const known = new Set(this.requirements(resource).map(key));
    return this.requirements(other).every((each) => known.has(key(each)));
  }
}

const inclusionIn = memoized((graph: TypedGraph) => new Inclusion(graph));

export const inclusionOf = (graph: TypedGraph): Inclusion => inclusionIn(graph.whole);
