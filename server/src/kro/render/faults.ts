import { isDeepStrictEqual } from "node:util";
import { selectionPath, ungroup } from "../../cel/ast";
import type { Failure } from "../../cel/evaluation/failure";
import { JsonMap } from "../../cel/evaluation/from-json";
import { Pending } from "../../cel/evaluation/pending";
import { propertyName } from "../../cel/property-names";
import type { Place } from "../../text/finding";
import { memoizedPerPart } from "../../text/memo";
import type { Range } from "../../text/range";
import { code } from "../../text/words";
import type { Path } from "../../yaml/tree";
import { headOf, nearestNode, nodeAt, pathText } from "../../yaml/tree";
import { inputsOf, overlap } from "../model/input-reads";
import { definerOf } from "../model/instance-kind";
import { literalFaults } from "../model/literals";
import { resultMisfit } from "../model/result";
import { withDependencies } from "../model/topology";
import type { TypedGraph } from "../model/typed-graph";
import type { Expression, Field, GraphNode } from "../read/node";
import { Rgd } from "../read/rgd";
import type { Data } from "./data";
import { descendants, isData, saysNoMore, valueAt } from "./data";
import { Halt } from "./halt";
import { storedInstance } from "./instance";
import { refusalsOfRendered, refusalText } from "./refusals";
import { Run } from "./run";
import type { SharedWork } from "./shared-work";

export const DEEPEST_NESTING = 8;
export const MOST_OBJECTS = 2000;

/** Something that is certain to go wrong for an instance. */
export interface RenderFault {
  /** `unset` is a wait for a part of the spec that is absent. `unchecked` is no fault, but a limit of ours. */
  readonly kind: "refused" | "failed" | "unset" | "unchecked";
  readonly resource: GraphNode;
  /** The ids from `resource` down to the one at fault, which is another in a nested RGD. */
  readonly ids: readonly string[];
  /** Whole sentences. For `unset`, what is absent. */
  readonly reason: string;
  /** In the RGD. */
  readonly range: Range;
  /** The fields of the RGD that take part. */
  readonly fields: readonly Field[];
  /** Its place in each nested RGD. */
  readonly nested: readonly Place[];
  /** The part of the instance that is responsible, or that is absent. */
  readonly input: Path | undefined;
  /** The template has this fault as it is written, whatever the instance. */
  readonly inTemplate?: boolean;
  /** It is certain only while no selector matches anything, as in a new cluster. */
  readonly withoutMatches?: boolean;
}

interface Descent {
  readonly above: readonly TypedGraph[];
  readonly budget: { objects: number };
  readonly only?: ReadonlySet<GraphNode>;
  readonly withoutMatches?: boolean;
  readonly shared?: SharedWork | undefined;
}

/** Renders an instance as far as it is known, nested RGDs too, and judges the result. `only` makes it a trial of those. */
export const renderFaults = (
  graph: TypedGraph,
  instance: Data,
  only?: ReadonlySet<GraphNode>,
  shared?: SharedWork | undefined,
): RenderFault[] =>
  new Search(graph, instance, { above: [], budget: { objects: MOST_OBJECTS }, only, shared }).faults();

/** Those, and what the instance's own values cause while its selectors match nothing. */
export function instanceFaults(graph: TypedGraph, instance: Data): RenderFault[] {
  const certain = renderFaults(graph, instance);
  if (!graph.source.resources.some(({ bySelector }) => bySelector)) return certain;
  const known = new Set(certain.map(keyOf));
  const further = new Search(graph, instance, { above: [], budget: { objects: MOST_OBJECTS }, withoutMatches: true })
    .faults()
    .filter((fault) => fault.input && !known.has(keyOf(fault)));
  return [...certain, ...further.map((fault) => ({ ...fault, withoutMatches: true }))];
}

export const keyOf = ({ kind, range, ids }: RenderFault): string => `${kind} ${range.start} ${ids}`;

const harmlessObjects = memoizedPerPart((_: TypedGraph, _resource: GraphNode): Data[] => []);
const MOST_COMPARED = 4;

class Search {
  private readonly stored: Data;

  constructor(
    private readonly graph: TypedGraph,
    private readonly instance: Data,
    private readonly descent: Descent,
  ) {
    this.stored = storedInstance(graph, instance);
  }

  faults(): RenderFault[] {
    const { only, withoutMatches, shared } = this.descent;
    const run = new Run(this.graph, this.stored, {
      partial: true,
      withoutMatches,
      shared,
      only: only && withDependencies(this.graph, [...only]),
    });
    const counts = (resource: GraphNode) => !run.undecided.has(resource) && (!only || only.has(resource));
    const faults = (run.evaluation.halts ?? []).flatMap((halt) => {
      const resource = halt.cause?.field.resource;
      return (resource && counts(resource) && this.ofHalt(resource, halt)) || [];
    });
    for (const [resource, outcome] of run.outcomes) {
      if (!counts(resource)) continue;
      if (!(outcome instanceof Halt)) {
        for (const { applied } of outcome.members) if (applied) faults.push(...this.ofNewObject(resource, applied));
      } else if (outcome.state === "failed") faults.push(...[this.ofHalt(resource, outcome) ?? []].flat());
    }
    return faults;
  }

  private ofHalt(resource: GraphNode, halt: Halt): RenderFault | undefined {
    if (halt.unpredictable) return undefined;
    const { field, expression, failure } = halt.cause ?? {};
    const base = { resource, ids: [resource.path], nested: [], fields: field ? [field] : resource.fields };
    if (!field) {
      // What halts a resource as a whole is its name or the size of its collection, or else a mistake in the RGD.
      const fields = resource.fields.filter(
        ({ position, path }) => position === "forEach" || (overlap(path, NAME) && path.length > 0),
      );
      if (!resource.fields.every(({ expressions }) => expressions.every((each) => this.graph.isSound(each))))
        return undefined;
      const range = headOf(nodeAt(resource.body, ...NAME) ?? resource.idNode ?? resource.node);
      return {
        ...base,
        kind: "failed",
        reason: halt.reason,
        range,
        input: this.blame(fields),
        inTemplate: fields.length === 0,
      };
    }
    if (this.misfits(field)) return undefined;
    const range = (failure?.node && expression?.rangeOf(failure.node)) ?? headOf(field.scalar);
    if (failure?.kind !== "missing" || this.readsOwnValue(field, failure)) {
      const inputs = inputsOf(this.graph, [field]);
      return {
        ...base,
        kind: "failed",
        reason: halt.reason,
        range,
        input: this.blame([field]),
        inTemplate: inputs.length === 0,
      };
    }
    // What a trial's own instance leaves out is found by reading the guards.
    const input = this.descent.only ? undefined : this.absentInput(failure);
    return input && { kind: "unset", reason: code(pathText(input)), range, input, ...base };
  }

  /** Nothing can add the missing item to a table that is written out, or to what is computed from the instance alone. */
  private readsOwnValue(field: Field, { node, absent }: Failure): boolean {
    const holder = node && "operand" in node ? ungroup(node.operand) : undefined;
    if (holder?.kind === "map" || holder?.kind === "list") return true;
    const isInstances = (expression: Expression) =>
      this.graph.checked(expression).free.every(({ name }) => name === "schema");
    return holder?.kind === "call" && !(absent?.container instanceof JsonMap) && field.expressions.every(isInstances);
  }

  /** Nothing if it is another object that lacks something, since a controller may add it. */
  private absentInput({ absent, node }: Failure): Path | undefined {
    if (!absent) return undefined;
    const { container, key } = absent;
    const step = typeof key === "string" ? propertyName(key) : Number(key);
    if (container instanceof JsonMap) {
      for (const { value, path } of descendants(this.stored.spec, ["spec"]))
        if (value === container.source) return [...path, step];
    }
    const [root, ...path] = (node && "operand" in node && selectionPath(node.operand)) || [];
    const input = [...path.map(propertyName), step];
    return root === "schema" && input[0] === "spec" ? input : undefined;
  }

  /** Most choices change nothing that is known of an object, and so need not be judged. */
  private ofNewObject(resource: GraphNode, object: Data): RenderFault[] {
    const { shared } = this.descent;
    if (!shared) return this.ofObject(resource, object);
    const harmless = harmlessObjects(this.graph, resource);
    if (harmless.some((other) => saysNoMore(object, other))) return [];
    const faults = this.ofObject(resource, object);
    if (faults.length === 0 && harmless.length < MOST_COMPARED) harmless.push(object);
    return faults;
  }

  private ofObject(resource: GraphNode, object: Data): RenderFault[] {
    const { above, budget } = this.descent;
    const unchecked = (reason: string): RenderFault[] => [
      { ...this.at(resource, object, ["kind"]), kind: "unchecked", reason },
    ];
    if (--budget.objects < 0)
      return budget.objects === -1 ? unchecked(`It has more than ${MOST_OBJECTS} objects.`) : [];
    const refusals = refusalsOfRendered(this.graph, resource, object).filter(
      ({ path }) => !this.isKrosFault(resource, path),
    );
    const child = resource.role === "template" ? definerOf(this.graph.definitionOf(resource)) : undefined;
    if (refusals.length > 0 || !child) {
      return refusals.map((refusal) => ({
        ...this.at(resource, object, refusal.path, refusal.others),
        kind: "refused",
        reason: refusalText(refusal),
      }));
    }
    const chain = [...above, this.graph];
    const { gvk } = child.rgd.source;
    if (chain.some(({ source }) => source instanceof Rgd && isDeepStrictEqual(source.gvk, gvk)))
      return unchecked(`${gvk?.kind} holds itself.`);
    if (chain.length > DEEPEST_NESTING) return unchecked(`RGDs are nested more than ${DEEPEST_NESTING} deep.`);
    return new Search(child.rgd, object, { above: chain, budget }).faults().map((inner) => {
      const outer = this.at(resource, object, inner.input ?? ["kind"]);
      const nested = [child.rgd.source.placeOf(inner.range, child.path), ...inner.nested];
      return { ...inner, ...outer, ids: [resource.path, ...inner.ids], nested, inTemplate: inner.inTemplate };
    });
  }

  private misfits(field: Field): boolean {
    const type = this.graph.valueOf(field);
    return !type || !!resultMisfit(this.graph, field, type);
  }

  /** kro refuses the RGD for it, so no instance gets this far. */
  private isKrosFault(resource: GraphNode, path: Path): boolean {
    return (
      literalFaults(this.graph).some((fault) => fault.resource === resource && overlap(fault.path, path)) ||
      resource.bodyFields.some((field) => overlap(field.path, path) && this.misfits(field))
    );
  }

  /** Where a part of a rendered object is written, and where in the instance it came from. */
  private at(resource: GraphNode, object: Data, path: Path, others: readonly Path[] = []) {
    const touching = resource.bodyFields.filter((field) => [path, ...others].some((each) => overlap(field.path, each)));
    const giving = touching.filter((field) => field.path.length <= path.length && overlap(field.path, path));
    const value = valueAt(object, path);
    // A value that is absent, or a whole map, cannot be laid at one input's door unless one field gave it.
    const fields =
      giving.length > 0 || (others.length === 0 && (value === undefined || isData(value))) ? giving : touching;
    return {
      resource,
      ids: [resource.path],
      nested: [],
      fields: touching,
      range: headOf(nearestNode(resource.body ?? resource.node, path)),
      input: this.blame(fields, value),
      inTemplate: touching.length === 0,
    };
  }

  /** Of what the user wrote and these fields read, the likeliest source of `value`. */
  private blame(fields: readonly Field[], value?: unknown): Path | undefined {
    const inputs = inputsOf(this.graph, fields);
    const likeness = (leaf: unknown): number => {
      if (leaf === value) return 1000;
      if (isData(leaf) || Array.isArray(leaf)) return isDeepStrictEqual(leaf, value) ? 1000 : -1;
      const text = String(leaf);
      if (!text || value === undefined || !String(value).includes(text)) return 0;
      // Of the parts of a name, the one that is no DNS label, or else the longest.
      return Math.min(text.length, 400) + (/[^a-z\d-]/.test(text) ? 400 : 0);
    };
    const written = inputs.flatMap((input) => [...descendants(valueAt(this.instance, input), input)]);
    const ranked = written.filter((each) => each.value !== undefined && !(each.value instanceof Pending));
    return ranked.map(({ value, path }) => ({ path, rank: likeness(value) })).sort((a, b) => b.rank - a.rank)[0]?.path;
  }
}

const NAME = ["metadata", "name"];
