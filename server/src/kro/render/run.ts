import { fromJson } from "../../cel/evaluation/from-json";
import { Pending } from "../../cel/evaluation/pending";
import type { Value } from "../../cel/evaluation/values";
import { type Gvk, gvkName, gvkOf } from "../../kube/gvk";
import { memoized } from "../../text/memo";
import { code } from "../../text/words";
import { namesSeenByKro } from "../model/references";
import { topologyOf, withDependencies } from "../model/topology";
import type { TypedGraph } from "../model/typed-graph";
import type { Field, GraphNode } from "../read/node";
import { creationOrder } from "../topology/order";
import { asData, type Data, holdsPending, metadataOf, objectName } from "./data";
import { type BranchListener, Evaluation, lazily, UNKNOWN_VARIABLE, type Variable } from "./evaluation";
import { Halt, halt, orHalt } from "./halt";
import { NestedVariable } from "./nested-value";
import { expand, placed, relabelled } from "./objects";
import { isFromCluster, Observed } from "./observed";
import { asStored, predictedInstance, predictedObject } from "./predicted";
import { conditionText, firstUnready, type Member } from "./readiness";
import { concealed, revealed, secretsOf } from "./secrets";
import type { SharedWork } from "./shared-work";

export interface Resolved {
  /** What a `def` gives: one value, or one for each member. */
  readonly defined?: readonly Data[];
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

/** As it is written, or as its expressions gave it. */
function kindOf({ gvk }: GraphNode, body: Data): Gvk {
  if (gvk) return gvk;
  const [apiVersion, kind] = [revealed(body.apiVersion), revealed(body.kind)];
  return typeof apiVersion === "string" && typeof kind === "string"
    ? gvkOf(apiVersion, kind)
    : halt("failed", "Its `apiVersion` or its `kind` is not a string.");
}

/** A narrowed view's resources are rendered after all that they read. */
const stepsOf = memoized((graph: TypedGraph) => {
  const needed = [...withDependencies(graph, graph.source.resources)].sort((a, b) => a.node.start - b.node.start);
  return creationOrder(topologyOf(graph === graph.whole ? graph : graph.narrowedTo(needed))).flatMap(
    ({ id, references }) => {
      const resource = graph.source.resource(id);
      return resource ? { resource, reads: [...new Set(references.map(({ target }) => target))] } : [];
    },
  );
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
    private readonly graph: TypedGraph,
    instance: Data,
    private readonly options: RunOptions,
  ) {
    const { observed, partial, only, shared } = options;
    this.namespace = metadataOf(instance).namespace;
    this.observed = observed && new Observed(observed, this.namespace);
    const root = graph.roots.find(({ kind }) => kind === "schema");
    const read = isFromCluster(instance) ? fromJson : predictedInstance;
    const schema = { value: lazily(() => read(instance, root?.type())), secrets: options.secrets ?? [] };
    const scope = (name: string) => (name === root?.kind ? schema : this.variableNamed(name));
    this.evaluation = new Evaluation(graph, scope, partial ? [] : undefined, shared, options.onBranch, options.strict);
    for (const { resource, reads } of stepsOf(graph)) {
      if (only && !only.has(resource)) continue;
      if (shared) this.owners.clear();
      const render = () => ({
        outcome: orHalt(() => this.resolve(resource, reads)),
        doubt: this.undecided.get(resource),
      });
      // The resource under trial is always rendered, because its halts are wanted too.
      const isOwn = !shared || graph.source.resources.includes(resource);
      const { outcome, doubt } = isOwn ? render() : shared.ofResource(resource, render);
      if (doubt) this.doubt(resource, doubt);
      this.outcomes.set(resource, outcome);
    }
  }

  private outcome(id: string): Resolved | Halt | undefined {
    const resource = this.graph.source.resource(id);
    return resource && this.outcomes.get(resource);
  }

  private variableNamed(path: string): Variable | undefined {
    const [outcome, { partial, strict }] = [this.outcome(path), this.options];
    return (
      (outcome instanceof Halt ? undefined : outcome?.variable) ?? (partial && !strict ? UNKNOWN_VARIABLE : undefined)
    );
  }

  /** With the names of the node's own scope. */
  evaluationOf(resource: GraphNode): Evaluation {
    if (!resource.parent) return this.evaluation;
    const scope = this.graph.source.scopeOf(resource);
    return this.evaluation.with({ get: (name) => this.variableNamed(scope.lookup(name)?.path ?? name) });
  }

  /** A node of a nested graph, as it is read from outside. */
  private readonly innerVariable = (node: GraphNode): Variable | undefined => {
    const outcome = this.outcomes.get(node);
    if (outcome instanceof Halt) return outcome.state === "skipped" ? undefined : UNKNOWN_VARIABLE;
    return !outcome || this.undecided.has(node) ? UNKNOWN_VARIABLE : outcome.variable;
  };

  private resolve(resource: GraphNode, reads: readonly string[]): Resolved {
    if (resource.parent) this.follow(resource, resource.parent);
    for (const id of reads) {
      const outcome = this.outcome(id);
      if (outcome instanceof Halt && outcome.state === "skipped")
        halt("skipped", `It reads ${code(id)}, which is skipped.`);
    }
    this.include(resource);
    this.waitFor(resource, reads);
    // A trial blames nothing on a resource that may not exist, nor on those that read it.
    if (this.options.shared && this.undecided.has(resource)) return UNKNOWN_RESOURCE;
    const { gvk, role } = resource;
    if (role === "graph")
      return { members: [], variable: new NestedVariable(resource, this.innerVariable), unready: undefined };
    if (!gvk && this.graph.source.emitted) return halt("waiting", "Its kind cannot be worked out.");
    if (!gvk && role !== "def" && !resource.computed) return halt("failed", "It has no `apiVersion` and `kind`.");
    let known = true;
    const { result: bodies, lacking } = this.evaluation.noting(() =>
      expand(this.graph, resource, this.evaluationOf(resource), () => {
        known = false;
        this.doubt(resource, "Its `forEach` is not known yet, so one member stands for all.");
      }),
    );
    if (lacking) this.lacking.set(resource, lacking);
    if (role === "def") return known ? this.defined(resource, bodies) : UNKNOWN_RESOURCE;
    if (!gvk && bodies.some(({ apiVersion, kind }) => holdsPending(revealed([apiVersion, kind])))) {
      this.doubt(resource, "Its kind is not known yet.");
      return UNKNOWN_RESOURCE;
    }
    const members = resource.external ? this.fetch(resource, asData(bodies[0])) : this.apply(resource, bodies);
    if (!members) return UNKNOWN_RESOURCE;
    return {
      members,
      variable: known ? this.variableOf(resource, members) : UNKNOWN_VARIABLE,
      unready: firstUnready(this.graph, resource, members, this.options.onBranch)?.halt,
    };
  }

  /** A nested graph starts, or is skipped, as a whole. */
  private follow(resource: GraphNode, parent: GraphNode): void {
    const outcome = this.outcomes.get(parent);
    const lead = `It is part of ${code(parent.path)}.`;
    if (outcome instanceof Halt) halt(outcome.state, `${lead} ${outcome.reason}`);
    if (this.undecided.has(parent)) this.doubt(resource, `${lead} ${this.undecided.get(parent)}`);
  }

  private defined(resource: GraphNode, bodies: readonly Data[]): Resolved {
    const type = this.graph.objectType(resource, resource.path);
    const values = () => bodies.map((body) => fromJson(revealed(body), type));
    const secrets = bodies.flatMap((body) => secretsOf(body, undefined));
    const members = bodies.map((body) => ({ applied: body, observed: asData(revealed(body)) }));
    return {
      members: [],
      defined: bodies,
      variable: resource.collection
        ? { value: lazily(values), secrets: secrets.length > 0 ? [[]] : [] }
        : { value: lazily(() => values()[0] ?? null), secrets },
      unready: bodies.some(holdsPending)
        ? undefined
        : firstUnready(this.graph, resource, members, this.options.onBranch)?.halt,
    };
  }

  private resourcesIn({ expressions, resource }: Field): string[] {
    const names = expressions.flatMap((expression) => namesSeenByKro(this.graph, expression).map(({ name }) => name));
    return names.flatMap((name) => this.graph.source.scopeOf(resource).lookup(name)?.path ?? []);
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
      const result = orHalt(() => this.evaluationOf(resource).test(field));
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
      if (outcome.unready && resource.grammar.awaitsReadiness && (!this.options.partial || this.options.strict))
        halt("waiting", `It reads ${code(id)}, which is not ready: ${outcome.unready.reason}`);
      if (this.undecided.has(this.graph.source.resource(id) as GraphNode))
        this.doubt(resource, `It reads ${code(id)}, which may be skipped.`);
    }
  }

  private isNamespaced(resource: GraphNode, gvk: Gvk, object: Data): boolean {
    const definition = resource.gvk ? this.graph.definitionOf(resource) : this.graph.catalog.lookup(gvk).definition;
    if (definition?.namespaced !== undefined) return definition.namespaced;
    if (metadataOf(object).namespace) return true;
    if (this.namespace) this.guessedKinds.add(gvkName(gvk));
    return this.namespace !== undefined;
  }

  private apply(resource: GraphNode, bodies: readonly Data[]): Member[] {
    return bodies.map((body) => {
      const gvk = kindOf(resource, body);
      const named = placed(body, this.isNamespaced(resource, gvk, body), this.namespace);
      // A patch owns fields, and so contends for no object.
      if (resource.role === "patch")
        return { applied: named, observed: this.observed?.find(gvk, asData(revealed(named))) };
      const applied = relabelled(named, () => this.lostLabels.add(resource.path));
      if (this.options.shared && bodies.length === 1) return { applied };
      const identity = { kind: applied.kind, metadata: revealed(applied.metadata) };
      const name = `${gvk.group} ${objectName(identity)}`;
      // Equal placeholders need not be equal names.
      const isCertain =
        !this.undecided.has(resource) &&
        !(metadataOf(identity).name instanceof Pending || metadataOf(applied).namespace instanceof Pending);
      const rival = isCertain ? this.owners.get(name) : undefined;
      if (rival !== undefined) {
        const who = rival === resource.path ? "Two of its members are" : `It and ${code(rival)} are both`;
        halt("failed", `${who} ${code(objectName(asData(concealed(applied))))}.`);
      }
      if (isCertain) this.owners.set(name, resource.path);
      return { applied, observed: this.observed?.find(gvk, asStored(this.graph, resource, asData(revealed(applied)))) };
    });
  }

  /** Nothing if a partial run goes on without it. */
  private fetch(resource: GraphNode, body: Data): Member[] | undefined {
    const gvk = kindOf(resource, body);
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
      const type = this.graph.objectType(resource, resource.path);
      const values = members.map(({ applied, observed }) =>
        observed ? fromJson(observed, type) : predictedObject(this.graph, resource, asData(revealed(applied)), type),
      );
      return resource.collection ? values : (values[0] ?? null);
    };
    const secrets = this.observed ? members.flatMap(({ applied, observed }) => secretsOf(applied, observed)) : [];
    return { value: lazily(read), secrets: resource.collection && secrets.length > 0 ? [[]] : secrets };
  }
}
