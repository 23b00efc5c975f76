import { fromJson } from "../../cel/evaluation/from-json";
import { Pending } from "../../cel/evaluation/pending";
import type { Value } from "../../cel/evaluation/values";
import { type Gvk, gvkName } from "../../kube/gvk";
import { memoized } from "../../text/memo";
import { code } from "../../text/words";
import { namesSeenByKro } from "../model/references";
import { topologyOf, withDependencies } from "../model/topology";
import type { TypedRgd } from "../model/typed-rgd";
import type { Field, GraphNode } from "../read/node";
import { creationOrder } from "../topology/order";
import { asData, type Data, holdsPending, metadataOf, objectName } from "./data";
import { type BranchListener, Evaluation, lazily, UNKNOWN_VARIABLE, type Variable } from "./evaluation";
import { Halt, halt, orHalt } from "./halt";
import { expand, placed, relabelled } from "./objects";
import { isFromCluster, Observed } from "./observed";
import { asStored, predictedInstance, predictedObject } from "./predicted";
import { conditionText, firstUnready, type Member } from "./readiness";
import { concealed, revealed, secretsOf } from "./secrets";
import type { SharedWork } from "./shared-work";

export interface Resolved {
  readonly members: readonly Member[];
  readonly variable: Variable;
  /** Why the resources that read it must wait. */
  readonly unready: Halt | undefined;
}

const UNKNOWN_RESOURCE: Resolved = { members: [], variable: UNKNOWN_VARIABLE, unready: undefined };

export interface RunOptions {
  readonly observed?: readonly object[];
  /** Go on past what is not known, with `Pending` values in its place. */
  readonly partial?: boolean;
  /** With `partial`: still halt where kro itself would fail, or wait for a whole resource. */
  readonly strict?: boolean;
  /** The parts of the instance that came from an observed Secret. */
  readonly secrets?: Variable["secrets"];
  /** Take every selector to match nothing. */
  readonly withoutMatches?: boolean;
  /** The only resources to render. It holds all that they read. */
  readonly only?: ReadonlySet<GraphNode>;
  /** For the trials of a single resource, which compare no two resources' names. */
  readonly shared?: SharedWork | undefined;
  readonly onBranch?: BranchListener;
}

/** A narrowed view's resources are rendered after all that they read. */
const stepsOf = memoized((rgd: TypedRgd) => {
  const needed = [...withDependencies(rgd, rgd.source.resources)].sort((a, b) => a.node.start - b.node.start);
  return creationOrder(topologyOf(rgd === rgd.whole ? rgd : rgd.narrowedTo(needed))).flatMap(({ id, references }) => {
    const resource = rgd.source.resource(id);
    return resource ? { resource, reads: [...new Set(references.map(({ target }) => target))] } : [];
  });
});

/** Takes an instance's resources through kro's steps: include, wait for what it reads, evaluate, observe. */
export class Run {
  /** In the order of creation. */
  readonly outcomes = new Map<GraphNode, Resolved | Halt>();
  readonly evaluation: Evaluation;
  readonly observed: Observed | undefined;
  /** Kinds that have no schema, and were taken to be namespaced. */
  readonly guessedKinds = new Set<string>();
  readonly lostLabels = new Set<string>();
  /** In a partial run: the resources that may not exist, or not as rendered, each with the reason. */
  readonly undecided = new Map<GraphNode, string>();
  /** In a strict run: the resources that were rendered without a value for which kro would keep waiting. */
  readonly lacking = new Map<GraphNode, Halt>();
  private readonly namespace: unknown;
  /** The id that renders each object. */
  private readonly owners = new Map<string, string>();

  constructor(
    private readonly rgd: TypedRgd,
    instance: Data,
    private readonly options: RunOptions,
  ) {
    const { observed, partial, only, shared } = options;
    this.namespace = metadataOf(instance).namespace;
    this.observed = observed && new Observed(observed, this.namespace);
    const type = rgd.instanceType;
    const read = isFromCluster(instance) ? fromJson : predictedInstance;
    const schema = { value: lazily(() => read(instance, type)), secrets: options.secrets ?? [] };
    const scope = (name: string) =>
      name === "schema"
        ? schema
        : (this.resolved(name)?.variable ?? (partial && !options.strict ? UNKNOWN_VARIABLE : undefined));
    this.evaluation = new Evaluation(rgd, scope, partial ? [] : undefined, shared, options.onBranch, options.strict);
    for (const { resource, reads } of stepsOf(rgd)) {
      if (only && !only.has(resource)) continue;
      if (shared) this.owners.clear();
      const render = () => ({
        outcome: orHalt(() => this.resolve(resource, reads)),
        doubt: this.undecided.get(resource),
      });
      // The resource under trial is always rendered, because its halts are wanted too.
      const isOwn = !shared || rgd.source.resources.includes(resource);
      const { outcome, doubt } = isOwn ? render() : shared.ofResource(resource, render);
      if (doubt) this.doubt(resource, doubt);
      this.outcomes.set(resource, outcome);
    }
  }

  private outcome(id: string): Resolved | Halt | undefined {
    const resource = this.rgd.source.resource(id);
    return resource && this.outcomes.get(resource);
  }

  private resolved(id: string): Resolved | undefined {
    const outcome = this.outcome(id);
    return outcome instanceof Halt ? undefined : outcome;
  }

  private resolve(resource: GraphNode, reads: readonly string[]): Resolved {
    for (const id of reads) {
      const outcome = this.outcome(id);
      if (outcome instanceof Halt && outcome.state === "skipped")
        halt("skipped", `It reads ${code(id)}, which is skipped.`);
    }
    this.include(resource);
    this.waitFor(resource, reads);
    // A trial blames nothing on a resource that may not exist, nor on those that read it.
    if (this.options.shared && this.undecided.has(resource)) return UNKNOWN_RESOURCE;
    const { gvk } = resource;
    if (!gvk) return halt("failed", "It has no `apiVersion` and `kind`.");
    let known = true;
    const { result: bodies, lacking } = this.evaluation.noting(() =>
      expand(this.rgd, resource, this.evaluation, () => {
        known = false;
        this.doubt(resource, "Its `forEach` is not known yet, so one member stands for all.");
      }),
    );
    if (lacking) this.lacking.set(resource, lacking);
    const members = resource.external
      ? this.fetch(resource, gvk, asData(bodies[0]))
      : this.apply(resource, gvk, bodies);
    if (!members) return UNKNOWN_RESOURCE;
    return {
      members,
      variable: known ? this.variableOf(resource, members) : UNKNOWN_VARIABLE,
      unready: firstUnready(this.rgd, resource, members, this.options.onBranch)?.halt,
    };
  }

  private resourcesIn({ expressions }: Field): string[] {
    const names = expressions.flatMap((expression) => namesSeenByKro(this.rgd, expression).map(({ name }) => name));
    return names.filter((name) => this.rgd.source.resource(name));
  }

  private doubt(resource: GraphNode, reason: string): void {
    if (!this.undecided.has(resource)) this.undecided.set(resource, reason);
  }

  private include(resource: GraphNode): void {
    this.waitFor(
      resource,
      resource.includeWhen.flatMap((field) => this.resourcesIn(field)),
    );
    for (const field of resource.includeWhen) {
      const result = orHalt(() => this.evaluation.test(field));
      if (typeof result === "boolean") this.options.onBranch?.(field.scalar, result);
      if (result === false) halt("skipped", `\`includeWhen\` is false: ${conditionText(field)}.`);
      if (!(result instanceof Halt)) continue;
      // Here kro waits only for resources. A field that the instance lacks is an error.
      const final = this.resourcesIn(field).length === 0 && !result.unpredictable;
      const stop = final ? new Halt("failed", result.reason, result.cause) : result;
      if (this.options.strict && !result.unpredictable) throw stop;
      if (!this.options.partial || (final && !this.undecided.has(resource))) throw stop;
      this.doubt(resource, `Its \`includeWhen\` is not known yet: ${conditionText(field)}.`);
    }
  }

  private waitFor(resource: GraphNode, ids: readonly string[]): void {
    for (const id of ids) {
      const outcome = this.outcome(id);
      if (!outcome) halt("failed", `It is in or behind a cycle, through ${code(id)}.`);
      if (outcome instanceof Halt) {
        halt("waiting", `It reads ${code(id)}, which ${outcome.state === "waiting" ? "is waiting" : "failed"}.`);
      }
      if (outcome.unready && (!this.options.partial || this.options.strict))
        halt("waiting", `It reads ${code(id)}, which is not ready: ${outcome.unready.reason}`);
      if (this.undecided.has(this.rgd.source.resource(id) as GraphNode))
        this.doubt(resource, `It reads ${code(id)}, which may be skipped.`);
    }
  }

  private isNamespaced(resource: GraphNode, gvk: Gvk, object: Data): boolean {
    const definition = this.rgd.definitionOf(resource);
    if (definition?.namespaced !== undefined) return definition.namespaced;
    if (metadataOf(object).namespace) return true;
    if (this.namespace) this.guessedKinds.add(gvkName(gvk));
    return this.namespace !== undefined;
  }

  private apply(resource: GraphNode, gvk: Gvk, bodies: readonly Data[]): Member[] {
    return bodies.map((body) => {
      const named = placed(body, this.isNamespaced(resource, gvk, body), this.namespace);
      const applied = relabelled(named, () => this.lostLabels.add(resource.id));
      if (this.options.shared && bodies.length === 1) return { applied };
      const identity = { kind: applied.kind, metadata: revealed(applied.metadata) };
      const name = `${gvk.group} ${objectName(identity)}`;
      // Equal placeholders need not be equal names.
      const isCertain =
        !this.undecided.has(resource) &&
        !(metadataOf(identity).name instanceof Pending || metadataOf(applied).namespace instanceof Pending);
      const rival = isCertain ? this.owners.get(name) : undefined;
      if (rival !== undefined) {
        const who = rival === resource.id ? "Two of its members are" : `It and ${code(rival)} are both`;
        halt("failed", `${who} ${code(objectName(asData(concealed(applied))))}.`);
      }
      if (isCertain) this.owners.set(name, resource.id);
      return { applied, observed: this.observed?.find(gvk, asStored(this.rgd, resource, asData(revealed(applied)))) };
    });
  }

  /** Nothing if a partial run goes on without it. */
  private fetch(resource: GraphNode, gvk: Gvk, body: Data): Member[] | undefined {
    const { partial, withoutMatches } = this.options;
    if (withoutMatches && resource.bySelector) return [];
    if (partial && (!this.observed || holdsPending(body))) return undefined;
    const namespaced = this.isNamespaced(resource, gvk, body);
    if (resource.bySelector) {
      if (!this.observed) return halt("waiting", `It selects ${code(gvk.kind)} objects, and none are observed.`);
      const { namespace, selector } = metadataOf(asData(revealed(body)));
      const found = this.observed.select(gvk, namespaced && namespace, namespaced, selector);
      return found.map((observed) => ({ observed }));
    }
    const wanted = placed(body, namespaced, this.namespace);
    const observed = this.observed?.find(gvk, asData(revealed(wanted)));
    if (observed || partial) return observed && [{ observed }];
    const sought = objectName(asData(concealed(wanted)));
    throw new Halt("waiting", `It refers to ${code(sought)}, which is not observed.`, undefined, sought);
  }

  private variableOf(resource: GraphNode, members: readonly Member[]): Variable {
    const read = (): Value => {
      const type = this.rgd.objectType(resource, resource.id);
      const values = members.map(({ applied, observed }) =>
        observed ? fromJson(observed, type) : predictedObject(this.rgd, resource, asData(revealed(applied)), type),
      );
      return resource.collection ? values : (values[0] ?? null);
    };
    const secrets = this.observed ? members.flatMap(({ applied, observed }) => secretsOf(applied, observed)) : [];
    return { value: lazily(read), secrets: resource.collection && secrets.length > 0 ? [[]] : secrets };
  }
}
