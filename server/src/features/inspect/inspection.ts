import type { Connection, KubeObject } from "../../cluster/clusters";
import { type Members, membersOf } from "../../cluster/live-reads";
import { topologyOf } from "../../kro/model/topology";
import type { TypedRgd } from "../../kro/model/typed-rgd";
import type { RenderedObject } from "../../kro/render";
import { objectName } from "../../kro/render/data";
import { HIDDEN } from "../../kro/render/secrets";
import type { ClusterView } from "../../kube/discovery/served";
import {
  ApplySet,
  applySetOf,
  gvkOfObject,
  isSuspended,
  nodeIdOf,
  selectedLabels,
} from "../../kube/ownership/applyset";
import { labelGuardOver } from "../../kube/ownership/label-guard-coverage";
import { isForeign, Owners } from "../../kube/ownership/managed-fields";
import {
  type Absent,
  type Compared,
  type Gap,
  groupBy,
  type Inspection,
  type Named,
  type Selector,
  type Stray,
  someOf,
} from "../../rules/live/shared/inspection";
import { code } from "../../text/words";
import { pathText } from "../../yaml/tree";
import type { Accepted } from "./accepted";
import { compare, type Filters } from "./compare";
import { type Observation, observe, type Target, targetOf } from "./observe";
import { Secrecy } from "./secrecy";

/** Reads an instance's objects, and sets them beside what the RGD renders. */
export async function inspectionOf(
  rgd: TypedRgd,
  instance: KubeObject,
  connection: Connection,
  accepted: Accepted,
): Promise<Inspection> {
  const cluster = connection.view();
  const observation = await observe(rgd, instance, connection);
  const { rendering, reads } = observation;
  const rendered = rendering.objects.map(({ object }) => object);
  const applySet = new ApplySet(instance, rendered);
  const members = await membersOf(connection, applySet.id, applySet.namespaces);
  const secrecy = new Secrecy([...rendered, ...reads.objects, ...members.objects]);
  const inspector = new Inspector(rgd, cluster, observation, applySet, { accepted, secrecy });
  inspector.readExternals();
  for (const object of rendering.objects) inspector.readOwned(object);
  inspector.readMembers(members);
  const unresolved = rendering.waiting.length > 0 || rendering.failed.some(({ id }) => rgd.source.resource(id));
  const held = isSuspended(instance) ? "suspended" : unresolved ? "unresolved" : undefined;
  const { compared, absent, strays, selectors, gaps } = inspector;
  return { rgd, quotable: secrecy.masked(rgd.source), held, compared, absent, strays, selectors, gaps };
}

class Inspector {
  readonly compared: Compared[] = [];
  readonly absent: Absent[] = [];
  readonly strays: Stray[] = [];
  readonly selectors: Selector[] = [];
  readonly gaps: Gap[] = [];
  /** The resources whose objects are not known, by id. */
  private readonly unknown = new Set<string>();
  private readonly seen = new Set<unknown>();

  constructor(
    private readonly rgd: TypedRgd,
    private readonly cluster: ClusterView | undefined,
    private readonly observation: Observation,
    private readonly applySet: ApplySet,
    private readonly filters: Filters,
  ) {}

  /** Settles which resources could be rendered, so it comes first. */
  readExternals(): void {
    const { externals, rendering, reads } = this.observation;
    for (const target of externals) {
      const { id, bySelector } = target.resource;
      this.found(target);
      if (reads.resultOf(target.wanted)?.state === "found") continue;
      this.unknown.add(id);
      // Rendering takes a list that could not be read for an empty one.
      if (bySelector) this.skipReadersOf(id);
    }
    for (const { id, reason } of [...rendering.waiting, ...rendering.failed]) {
      const hasObjects = rendering.objects.some(({ resource }) => resource.id === id);
      if (!hasObjects && !this.rgd.source.resource(id)?.external) this.skip(id, reason);
    }
  }

  readOwned(rendered: RenderedObject): void {
    const target = targetOf(rendered.resource, rendered.marked);
    const { resource, name, wanted } = target;
    const live = this.unknown.has(resource.id) ? undefined : this.found(target);
    if (!live) return;
    this.seen.add(live.metadata.uid);
    const { includeKro, managers } = Owners.of(live);
    const set = applySetOf(live);
    if (set === undefined ? !includeKro : set !== this.applySet.id) {
      this.absent.push({ resource, name, state: set === undefined ? "unapplied" : "taken", managers });
      return;
    }
    // The cluster's own schema decides how it merged lists, whatever the workspace's CRDs say.
    const schema = this.cluster?.schema(wanted.gvk) ?? this.rgd.definitionOf(resource)?.schema;
    if (schema) this.compared.push({ resource, name, drift: compare(rendered, live, schema, this.filters) });
    else
      this.gaps.push({ resource, reason: "unrendered", message: `${name} was not compared: its kind has no schema.` });
    this.readSelectors({ resource, name }, live, false);
  }

  readMembers({ objects, unsearched }: Members): void {
    const named = objects.map((object) => ({ object, name: objectName(object) }));
    for (const { object, name } of named.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      if (!this.seen.has(object.metadata.uid)) this.readStray(object, name);
    }
    for (const group of groupBy(unsearched, ({ problem }) => [problem.reason])) {
      const [{ problem }] = group;
      const kinds = someOf([...new Set(group.map(({ name }) => name))]);
      const cause = problem.reason === "forbidden" ? "This user may not list them." : problem.detail;
      const message = `Objects that inherited this instance's label were not sought among ${kinds}. ${cause}`;
      this.gaps.push({ resource: undefined, reason: problem.reason, message });
    }
  }

  private readStray(object: KubeObject, name: string): void {
    const resource = this.rgd.source.resource(nodeIdOf(object) ?? "");
    const { includeKro: appliedByKro, managers } = Owners.of(object);
    // It may well be one of those that could not be rendered or read.
    if (
      appliedByKro &&
      resource &&
      (this.unknown.has(resource.id) || this.gaps.some((gap) => gap.resource === resource))
    )
      return;
    const gvk = gvkOfObject(object);
    const [prunable, labelGuard] = [this.applySet.prunes(gvk), labelGuardOver(this.cluster, gvk)];
    this.strays.push({
      resource,
      name,
      kind: gvk.kind,
      appliedByKro,
      managers: managers.filter(isForeign),
      prunable,
      labelGuard,
    });
    this.readSelectors({ resource, name }, object, !appliedByKro);
  }

  private readSelectors(named: Named, object: KubeObject, inherited: boolean): void {
    const over = inherited ? labelGuardOver(this.cluster, gvkOfObject(object)) : undefined;
    for (const group of groupBy(selectedLabels(object), ({ path }) => [pathText(path)])) {
      const labels = group.map(({ label }) => label);
      this.selectors.push({
        ...named,
        path: group[0].path,
        labels,
        labelGuard: over?.stripsSelectors ? over : undefined,
      });
    }
  }

  /** The target's object. If there is none, the reason is recorded. */
  private found({ resource, wanted, name }: Target): KubeObject | undefined {
    const result = this.observation.reads.resultOf(wanted) ?? { state: "missing" };
    if (result.state === "found") return "object" in result ? result.object : undefined;
    if (result.state !== "unknown") this.absent.push({ resource, name, state: result.state, managers: [] });
    else {
      // The detail may quote the object's path.
      const detail = name.includes(HIDDEN) ? "" : ` ${result.detail}`;
      const message = `${name} could not be read (${result.reason}), so nothing is known of it.${detail}`;
      this.gaps.push({ resource, reason: result.reason, message });
    }
    return undefined;
  }

  private skip(id: string, reason: string): void {
    const resource = this.rgd.source.resource(id);
    if (!resource || this.unknown.has(id)) return;
    this.unknown.add(id);
    this.gaps.push({ resource, reason: "unrendered", message: `${code(id)} was not compared. ${reason}` });
  }

  private skipReadersOf(target: string): void {
    for (const { id, references } of topologyOf(this.rgd).resources) {
      if (this.unknown.has(id) || !references.some((reference) => reference.target === target)) continue;
      this.skip(id, `It reads ${code(target)}, which is not known.`);
      this.skipReadersOf(id);
    }
  }
}
