import type { Value } from "../../cel/evaluation/values";
import { type Gvk, gvkName } from "../../kube/gvk";
import { code } from "../../text/words";
import { fromJson } from "../library/from-json";
import { namesSeenByKro } from "../model/references";
import { topologyOf } from "../model/topology";
import type { TypedRgd } from "../model/typed-rgd";
import type { Field, GraphNode } from "../read/node";
import { creationOrder } from "../topology/order";
import { asData, type Data, metadataOf, objectName } from "./data";
import { Evaluation, lazily, type Variable } from "./evaluation";
import { Halt, halt, orHalt } from "./halt";
import { expand, placed, relabelled } from "./objects";
import { isFromCluster, Observed } from "./observed";
import { asStored, predictedInstance, predictedObject } from "./predicted";
import { concealed, revealed, secretsOf } from "./secrets";

/** One object of a resource. An external one is never applied, and one that is not in the cluster not observed. */
interface Member {
  readonly applied?: Data;
  readonly observed?: Data;
}

export interface Resolved {
  readonly members: readonly Member[];
  readonly variable: Variable;
  /** Why the resources that read it must wait. */
  readonly unready: Halt | undefined;
}

/** Takes an instance's resources through kro's steps: include, wait for what it reads, evaluate, observe. */
export class Run {
  /** In the order of creation. */
  readonly outcomes = new Map<GraphNode, Resolved | Halt>();
  readonly evaluation: Evaluation;
  readonly observed: Observed | undefined;
  /** Kinds that have no schema, and were taken to be namespaced. */
  readonly guessedKinds = new Set<string>();
  readonly lostLabels = new Set<string>();
  private readonly namespace: unknown;
  /** The id that renders each object. */
  private readonly owners = new Map<string, string>();

  constructor(
    private readonly rgd: TypedRgd,
    instance: Data,
    observed: readonly object[] | undefined,
  ) {
    this.namespace = metadataOf(instance).namespace;
    this.observed = observed && new Observed(observed, this.namespace);
    const type = rgd.source.fields.map((field) => rgd.variable("schema", field)).find(Boolean);
    const read = isFromCluster(instance) ? fromJson : predictedInstance;
    const schema = { value: lazily(() => read(instance, type)), secrets: [] };
    this.evaluation = new Evaluation(rgd, (name) => (name === "schema" ? schema : this.resolved(name)?.variable));
    for (const { id, references } of creationOrder(topologyOf(rgd))) {
      const resource = rgd.source.resource(id);
      const reads = [...new Set(references.map(({ target }) => target))];
      if (resource)
        this.outcomes.set(
          resource,
          orHalt(() => this.resolve(resource, reads)),
        );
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
    this.waitFor(reads);
    const { gvk } = resource;
    if (!gvk) return halt("failed", "It has no `apiVersion` and `kind`.");
    const bodies = expand(this.rgd, resource, this.evaluation);
    const members = resource.external
      ? this.fetch(resource, gvk, asData(bodies[0]))
      : this.apply(resource, gvk, bodies);
    return {
      members,
      variable: this.variableOf(resource, members),
      unready: orHalt(() => this.requireReady(resource, members)),
    };
  }

  private resourcesIn({ expressions }: Field): string[] {
    const names = expressions.flatMap((expression) => namesSeenByKro(this.rgd, expression).map(({ name }) => name));
    return names.filter((name) => this.rgd.source.resource(name));
  }

  private include({ includeWhen }: GraphNode): void {
    this.waitFor(includeWhen.flatMap((field) => this.resourcesIn(field)));
    for (const field of includeWhen) {
      const result = orHalt(() => this.evaluation.test(field));
      if (result === false) halt("skipped", `\`includeWhen\` is false: ${conditionText(field)}.`);
      if (!(result instanceof Halt)) continue;
      // Here kro waits only for resources. A field that the instance lacks is an error.
      const final = this.resourcesIn(field).length === 0 && !result.unpredictable;
      throw final ? new Halt("failed", result.reason) : result;
    }
  }

  private waitFor(ids: readonly string[]): void {
    for (const id of ids) {
      const outcome = this.outcome(id);
      if (!outcome) halt("failed", `It is in or behind a cycle, through ${code(id)}.`);
      if (outcome instanceof Halt) {
        halt("waiting", `It reads ${code(id)}, which ${outcome.state === "failed" ? "failed" : "is waiting"}.`);
      }
      if (outcome.unready) halt("waiting", `It reads ${code(id)}, which is not ready: ${outcome.unready.reason}`);
    }
  }

  private isNamespaced(resource: GraphNode, gvk: Gvk, object: Data): boolean {
    const definition = this.rgd.definitionOf(resource);
    if (definition) return definition.namespaced;
    if (metadataOf(object).namespace) return true;
    if (this.namespace) this.guessedKinds.add(gvkName(gvk));
    return this.namespace !== undefined;
  }

  private apply(resource: GraphNode, gvk: Gvk, bodies: readonly Data[]): Member[] {
    return bodies.map((body) => {
      const named = placed(body, this.isNamespaced(resource, gvk, body), this.namespace);
      const applied = relabelled(named, () => this.lostLabels.add(resource.id));
      const name = `${gvk.group} ${objectName(asData(revealed(applied)))}`;
      const rival = this.owners.get(name);
      if (rival !== undefined) {
        const who = rival === resource.id ? "Two of its members are" : `It and ${code(rival)} are both`;
        halt("failed", `${who} ${code(objectName(asData(concealed(applied))))}.`);
      }
      this.owners.set(name, resource.id);
      return { applied, observed: this.observed?.find(gvk, asStored(this.rgd, resource, asData(revealed(applied)))) };
    });
  }

  private fetch(resource: GraphNode, gvk: Gvk, body: Data): Member[] {
    const namespaced = this.isNamespaced(resource, gvk, body);
    if (resource.bySelector) {
      if (!this.observed) return halt("waiting", `It selects ${code(gvk.kind)} objects, and none are observed.`);
      const { namespace, selector } = metadataOf(asData(revealed(body)));
      const found = this.observed.select(gvk, namespaced && namespace, namespaced, selector);
      return found.map((observed) => ({ observed }));
    }
    const wanted = placed(body, namespaced, this.namespace);
    const observed = this.observed?.find(gvk, asData(revealed(wanted)));
    if (observed) return [{ observed }];
    return halt("waiting", `It refers to ${code(objectName(asData(concealed(wanted))))}, which is not observed.`);
  }

  private variableOf(resource: GraphNode, members: readonly Member[]): Variable {
    const read = (): Value => {
      const type = this.rgd.objectType(resource, resource.id);
      const values = members.map(({ applied, observed }) =>
        observed ? fromJson(observed, type) : predictedObject(this.rgd, resource, asData(revealed(applied)), type),
      );
      return resource.collection ? values : (values[0] ?? null);
    };
    const secrets = members.flatMap(({ applied, observed }) => secretsOf(applied, observed));
    return { value: lazily(read), secrets: resource.collection && secrets.length > 0 ? [[]] : secrets };
  }

  /** Only observed objects are judged. kro gives them to `readyWhen` without their schema. */
  private requireReady({ id, collection, bySelector, readyWhen }: GraphNode, members: readonly Member[]): undefined {
    for (const { applied, observed } of members) {
      if (!observed) continue;
      const own = { value: () => fromJson(observed), secrets: secretsOf(applied, observed) };
      const evaluation = new Evaluation(this.rgd, (name) => (name === (collection ? "each" : id) ? own : undefined));
      for (const field of readyWhen) {
        const ready = orHalt(() => evaluation.test(field));
        if (ready === false) halt("waiting", `\`readyWhen\` is false: ${conditionText(field)}.`);
        if (!(ready instanceof Halt)) continue;
        throw bySelector ? new Halt("waiting", "kro cannot evaluate `readyWhen` on a selector.") : ready;
      }
    }
  }
}

const conditionText = ({ whole, scalar }: Field): string => code(whole?.text.trim() ?? scalar.value);
