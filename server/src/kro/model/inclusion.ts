import { cached, fact } from "../../text/memo";
import type { Field } from "../read/expression";
import type { RgdResource } from "../read/model";
import { withDependencies } from "./graph";
import { type Clause, clausesOf } from "./guards";
import type { TypedRgd } from "./typed";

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

  constructor(private readonly rgd: TypedRgd) {
    this.unconditional = rgd.source.resources.every(({ includeWhen }) => includeWhen.length === 0);
  }

  /** The resource's own `includeWhen` entries, and then those that it inherits. */
  readonly conditions = cached((resource: RgdResource): Field[] => {
    if (this.unconditional) return [];
    return [...withDependencies(this.rgd, [resource])].flatMap(({ includeWhen }) => includeWhen);
  });

  readonly requirements = cached((resource: RgdResource): Requirement[] =>
    this.conditions(resource).flatMap(this.requirementsIn),
  );

  /** Whether `other` provably exists whenever `resource` does. */
  implies(resource: RgdResource, other: RgdResource): boolean {
    const key = ({ test, outcome }: Clause) => `${outcome} ${test}`;
    const known = new Set(this.requirements(resource).map(key));
    return this.requirements(other).every((each) => known.has(key(each)));
  }
}

export const inclusionOf = fact((rgd: TypedRgd) => new Inclusion(rgd));
