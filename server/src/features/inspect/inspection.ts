import { isDeepStrictEqual } from "node:util";
import type { KubeObject } from "../../cluster/clusters";
import { LiveReads, type Members } from "../../cluster/live-reads";
import type { Diagnosis } from "../../kro/diagnosis/model";
import { isDeleting } from "../../kro/diagnosis/status";
import { topologyOf } from "../../kro/model/topology";
import type { TypedGraph } from "../../kro/model/typed-graph";
import type { RenderedObject } from "../../kro/render";
import { exactValue, objectName } from "../../kro/render/data";
import { HIDDEN } from "../../kro/render/secrets";
import type { ClusterView } from "../../kube/discovery/served";
import {
  type ApplySet,
  applySetOf,
  gvkOfObject,
  INSTANCE_ID,
  isStripped,
  isSuspended,
  nodeIdOf,
  selectedLabels,
} from "../../kube/ownership/applyset";
import { labelGuardOver } from "../../kube/ownership/label-guard-coverage";
import { fieldOf, isForeign, Owners } from "../../kube/ownership/managed-fields";
import {
  type Absent,
  type Compared,
  type Gap,
  groupBy,
  type Inspection,
  type Named,
  type Selector,
  type Stray,
  type Stripped,
  someOf,
} from "../../rules/live/shared/inspection";
import { code } from "../../text/words";
import { nodeAt, pathText } from "../../yaml/tree";
import type { Accepted } from "./accepted";
import { compare, type Filters } from "./compare";
import { examine, type Reader } from "./examine";
import { type Observation, type Target, targetOf } from "./observe";
import type { Source } from "./source";

/** Sets an instance's objects beside what the RGD renders, and says why it is stuck. */
export async function inspectionOf(
  reader: Reader,
  graph: TypedGraph,
  instance: KubeObject,
  accepted: Accepted,
): Promise<Inspection> {
  const { source } = reader;
  const { observation, applySet, members, secrecy, diagnosis, definition } = await examine(reader, graph, instance, {
    thorough: true,
  });
  const { rendering } = observation;
  const inspector = new Inspector(graph, source, observation, applySet, { accepted, secrecy });
  // What is being deleted is not meant to match the RGD.
  if (!isDeleting(instance)) {
    inspector.readExternals();
    for (const object of rendering.objects) inspector.readOwned(object);
    inspector.readMembers(members);
  }
  if (graph.spec) inspector.readUnlabelled(await unlabelledObjects(source, graph, instance, applySet));
  const unresolved =
    rendering.waiting.length > 0 ||
    rendering.failed.some(({ id }) => graph.source.resource(id)) ||
    diagnosis.causes.some(({ kind }) => kind !== "not-ready" && kind !== "missing-object");
  const [applied, list] = graph.spec ? [definition, "resources"] : [instance, "nodes"];
  const { compared, absent, strays, selectors, stripped } = inspector;
  return {
    graph,
    diagnosis,
    quotable: secrecy.masked(graph.source),
    held: isSuspended(instance) ? "suspended" : unresolved ? "unresolved" : undefined,
    sameAsCluster:
      applied && isDeepStrictEqual(fieldOf(applied, "spec", list), exactValue(nodeAt(graph.source.node, "spec", list))),
    compared,
    absent,
    strays,
    selectors,
    stripped,
    gaps: inspector.allGaps(diagnosis),
  };
}

/** A label guard leaves the label that names the instance, so what it stripped can still be found by that. */
async function unlabelledObjects(
  source: Source,
  graph: TypedGraph,
  instance: KubeObject,
  applySet: ApplySet,
): Promise<KubeObject[]> {
  const uid = String(instance.metadata.uid);
  const labelSelector = `${INSTANCE_ID}=${uid}`;
  const kinds = graph.source.resources.flatMap(({ gvk, external }) => (gvk && !external ? gvk : []));
  const reads = new LiveReads(source);
  await reads.read(kinds.flatMap((gvk) => applySet.namespaces.map((namespace) => ({ gvk, namespace, labelSelector }))));
  if (!reads.objects.some(isStripped)) return [];
  // Only now is every kind worth a search, for what the RGD has no template for any more.
  return (await source.labelled(INSTANCE_ID, uid, applySet.namespaces)).objects.filter(isStripped);
}

class Inspector {
  readonly compared: Compared[] = [];
  readonly absent: Absent[] = [];
  readonly strays: Stray[] = [];
  readonly selectors: Selector[] = [];
  readonly stripped: Stripped[] = [];
  private readonly gaps: Gap[] = [];
  /** The objects that were saved without `managedFields`, as kubectl does by default. */
  private readonly unmanaged: string[] = [];
  private readonly unsaved: string[] = [];
  /** The resources whose objects are not known, by id. */
  private readonly unknown = new Set<string>();
  private readonly seen = new Set<unknown>();

  constructor(
    private readonly graph: TypedGraph,
    private readonly source: Source,
    private readonly observation: Observation,
    private readonly applySet: ApplySet,
    private readonly filters: Filters,
  ) {}

  private get cluster(): ClusterView | undefined {
    return this.source.view();
  }

  /** A resource that the diagnosis shows to be held up needs no second word on why it was not compared. */
  allGaps({ causes, resources }: Diagnosis): Gap[] {
    const isHeld = (id: string | undefined) =>
      causes.length > 0 && resources.some((each) => each.id === id && ["waiting", "failed"].includes(each.state));
    const note = (names: readonly string[], why: string): Gap[] =>
      names.length > 0
        ? [{ resource: undefined, reason: "unrendered", message: `Not compared: ${someOf(names)}. ${why}` }]
        : [];
    const unsaved = this.unsaved.filter((name) => !causes.some(({ message }) => message.includes(name)));
    return [
      ...this.gaps.filter(({ resource, reason }) => reason !== "unrendered" || !isHeld(resource?.path)),
      ...note(unsaved, `There is no such object in ${this.source.title}.`),
      ...note(
        this.unmanaged,
        "Drift is told from `managedFields`, which `kubectl get --show-managed-fields` includes.",
      ),
    ];
  }

  /** Settles which resources could be rendered, so it comes first. */
  readExternals(): void {
    const { externals, rendering, reads } = this.observation;
    for (const target of externals) {
      const { path: id, bySelector } = target.resource;
      this.found(target);
      if (reads.resultOf(target.wanted)?.state === "found") continue;
      this.unknown.add(id);
      // Rendering takes a list that could not be read for an empty one.
      if (bySelector) this.skipReadersOf(id);
    }
    for (const { id, reason } of [...rendering.waiting, ...rendering.failed]) {
      const hasObjects = rendering.objects.some(({ resource }) => resource.path === id);
      if (!hasObjects && ["template", "patch"].includes(this.graph.source.resource(id)?.role ?? ""))
        this.skip(id, reason);
    }
  }

  readOwned(rendered: RenderedObject): void {
    const target = targetOf(rendered.resource, rendered.marked);
    const { resource, name, wanted } = target;
    const live = this.unknown.has(resource.path) ? undefined : this.found(target);
    if (!live) return;
    const schema = this.schemaOf(target);
    // The rest of a patched object is its owner's.
    if (resource.role === "patch") {
      const drift =
        schema &&
        compare(rendered, live, schema, this.filters).filter(({ kind }) => kind === "changed" || kind === "removed");
      if (drift) this.compared.push({ resource, name, drift });
      else this.lacksSchema(target);
      return;
    }
    this.seen.add(live.metadata.uid);
    const { includeKro, managers } = Owners.of(live);
    const set = applySetOf(live);
    if (this.source.files && !live.metadata.managedFields && (set ?? this.applySet.id) === this.applySet.id) {
      this.unmanaged.push(name);
      return;
    }
    if (isStripped(live))
      this.stripped.push({ resource, name, orphaned: false, labelGuard: labelGuardOver(this.cluster, wanted.gvk) });
    if (set === undefined ? !includeKro : set !== this.applySet.id) {
      this.absent.push({ resource, name, state: set === undefined ? "unapplied" : "taken", managers });
      return;
    }
    if (schema) this.compared.push({ resource, name, drift: compare(rendered, live, schema, this.filters) });
    else this.lacksSchema(target);
    this.readSelectors({ resource, name }, live, false);
  }

  /** The cluster's own schema decides how it merged lists, whatever the workspace's CRDs say. */
  private schemaOf({ resource, wanted }: Target) {
    return this.cluster?.schema(wanted.gvk) ?? this.graph.definitionOf(resource)?.schema;
  }

  private lacksSchema({ resource, name }: Target): void {
    this.gaps.push({ resource, reason: "unrendered", message: `${name} was not compared: its kind has no schema.` });
  }

  readMembers({ objects, unsearched }: Members): void {
    const named = objects.map((object) => ({ object, name: objectName(object) }));
    for (const { object, name } of named.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const isTold = !this.source.files || object.metadata.managedFields;
      if (isTold && !this.seen.has(object.metadata.uid)) this.readStray(object, name);
    }
    for (const group of groupBy(unsearched, ({ problem }) => [problem.reason])) {
      const [{ problem }] = group;
      const kinds = someOf([...new Set(group.map(({ name }) => name))]);
      const cause = problem.reason === "forbidden" ? "This user may not list them." : problem.detail;
      const message = `Objects that inherited this instance's label were not sought among ${kinds}. ${cause}`;
      this.gaps.push({ resource: undefined, reason: problem.reason, message });
    }
  }

  readUnlabelled(objects: readonly KubeObject[]): void {
    for (const object of objects.filter(({ metadata }) => !this.seen.has(metadata.uid))) {
      const gvk = gvkOfObject(object);
      // With its id stripped, it may be the object of any resource of its kind that could not be rendered.
      const mayBeWanted = [...this.unknown].some((id) => this.graph.source.resource(id)?.gvk?.kind === gvk.kind);
      const labelGuard = labelGuardOver(this.cluster, gvk);
      this.stripped.push({ resource: undefined, name: objectName(object), orphaned: !mayBeWanted, labelGuard });
    }
  }

  private readStray(object: KubeObject, name: string): void {
    const resource = this.graph.source.resource(nodeIdOf(object) ?? "");
    const { includeKro: appliedByKro, managers } = Owners.of(object);
    // It may well be one of those that could not be rendered or read.
    if (
      appliedByKro &&
      resource &&
      (this.unknown.has(resource.path) || this.gaps.some((gap) => gap.resource === resource))
    )
      return;
    const gvk = gvkOfObject(object);
    const [prunable, labelGuard] = [!this.graph.spec || this.applySet.prunes(gvk), labelGuardOver(this.cluster, gvk)];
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
    if (this.source.files) this.unsaved.push(name);
    else if (result.state !== "unknown") this.absent.push({ resource, name, state: result.state, managers: [] });
    else {
      // The detail may quote the object's path.
      const detail = name.includes(HIDDEN) ? "" : ` ${result.detail}`;
      const message = `${name} could not be read (${result.reason}), so nothing is known of it.${detail}`;
      this.gaps.push({ resource, reason: result.reason, message });
    }
    return undefined;
  }

  private skip(id: string, reason: string): void {
    const resource = this.graph.source.resource(id);
    if (!resource || this.unknown.has(id)) return;
    this.unknown.add(id);
    this.gaps.push({ resource, reason: "unrendered", message: `${code(id)} was not compared. ${reason}` });
  }

  private skipReadersOf(target: string): void {
    for (const { id, references } of topologyOf(this.graph).resources) {
      if (this.unknown.has(id) || !references.some((reference) => reference.target === target)) continue;
      this.skip(id, `It reads ${code(target)}, which is not known.`);
      this.skipReadersOf(id);
    }
  }
}
