import { isList } from "../cel/evaluation/values";
import type { TypedGraph } from "../kro/model/typed-graph";
import type { Expression, GraphNode } from "../kro/read/node";
import type { Data } from "../kro/render/data";
import { lazily, UNKNOWN_VARIABLE, type Variable } from "../kro/render/evaluation";
import { Halt, orHalt } from "../kro/render/halt";
import { storedInstance } from "../kro/render/instance";
import { combinations, withoutOmitted } from "../kro/render/objects";
import { Run } from "../kro/render/run";
import { copyOf } from "../text/copy";
import { cached } from "../text/memo";
import { code } from "../text/words";

/** What an expression gives for one object. A Secret's value never gets this far. */
export type Given =
  | { readonly state: "known"; readonly value: unknown }
  | { readonly state: "secret" }
  | { readonly state: "pending" | "absent" | "failed"; readonly reason: string };

export interface Evaluated {
  /** One, or one for each of a collection's first members. */
  readonly given: readonly Given[];
  /** How many members there are, if the expression may differ between them. */
  readonly members?: number;
}

const MOST_MEMBERS = 20;

type Member = ReadonlyMap<string, Variable>;

/** What a graph's expressions give for one instance. Each is evaluated when it is first asked for. */
export class Values {
  private readonly run: Run;

  constructor(
    readonly graph: TypedGraph,
    instance: Data,
    observed: readonly object[] | undefined,
  ) {
    this.run = new Run(graph, storedInstance(graph, instance), { partial: true, observed });
  }

  /** Whether a resource is left out, goes no further or may do either, and why. Nothing if it is simply rendered. */
  stateOf(resource: GraphNode): { state: Halt["state"] | "undecided"; reason: string } | undefined {
    const [outcome, doubt] = [this.run.outcomes.get(resource), this.run.undecided.get(resource)];
    if (outcome instanceof Halt) return outcome;
    return doubt ? { state: "undecided", reason: doubt } : undefined;
  }

  /** Nothing for an expression that has a mistake, or that kro does not reach. */
  readonly of = cached((expression: Expression): Evaluated | undefined => {
    const { resource, position } = expression.field;
    if (!this.graph.isSound(expression)) return undefined;
    if (resource && position !== "includeWhen" && this.stateOf(resource)?.state === "skipped") return undefined;
    const reads = this.graph.checked(expression).free.map(({ name }) => name);
    const isEach = position === "readyWhen" && reads.includes("each");
    const varies = isEach || resource?.iterators.some(({ name }) => reads.includes(name));
    if (!resource || !varies) return { given: [this.given(expression, new Map())] };
    const members = isEach ? this.objectsOf(resource) : this.iterationsOf(resource);
    if (!members) return undefined;
    const given = members.slice(0, MOST_MEMBERS).map((member) => this.given(expression, member));
    const isUncounted = given.some(({ state }) => state === "secret") || !this.isCounted(resource);
    return isUncounted ? { given: given.slice(0, 1) } : { given, members: members.length };
  });

  private readonly iterationsOf = cached((resource: GraphNode): Member[] | undefined => {
    const members = orHalt(() => combinations(resource, this.run.evaluationOf(resource), () => {}));
    return members instanceof Halt ? undefined : members;
  });

  /** Where a list is not known, one member stands for all. */
  private isCounted(resource: GraphNode): boolean {
    const evaluation = this.run.evaluationOf(resource);
    return resource.iterators.every(({ field }) => field && !(orHalt(() => evaluation.value(field)) instanceof Halt));
  }

  private objectsOf(resource: GraphNode): Member[] | undefined {
    const outcome = this.run.outcomes.get(resource);
    if (!outcome || outcome instanceof Halt || outcome.variable === UNKNOWN_VARIABLE) return undefined;
    const { value, secrets } = outcome.variable;
    const at = (index: number) => () => {
      const list = value();
      return isList(list) ? (list[index] ?? null) : null;
    };
    return outcome.members.map((_, index) => new Map([["each", { value: lazily(at(index)), secrets }]]));
  }

  private given(expression: Expression, member: Member): Given {
    const owner = expression.field.resource;
    const evaluation = (owner ? this.run.evaluationOf(owner) : this.run.evaluation).with(member);
    // As if the expression were all of its field.
    const alone = copyOf(expression.field, { whole: expression, expressions: [expression] });
    if (evaluation.readsSecret(alone)) return { state: "secret" };
    const result = orHalt(() => evaluation.json(alone));
    if (!(result instanceof Halt)) return { state: "known", value: withoutOmitted(result) };
    if (!result.unpredictable) return { state: result.state === "failed" ? "failed" : "absent", reason: result.reason };
    const skipped = this.graph.checked(expression).free.find(({ name }) => {
      const resource = this.graph.source.scopeOf(owner).lookup(name);
      return resource && this.stateOf(resource)?.state === "skipped";
    });
    return skipped
      ? { state: "absent", reason: `It reads ${code(skipped.name)}, which is skipped.` }
      : { state: "pending", reason: result.reason };
  }
}
