import { isDeepStrictEqual } from "node:util";
import { refusedUpdates } from "../../kube/validation/immutable";
import { code } from "../../text/words";
import { overlap } from "../model/input-reads";
import { withDependencies } from "../model/topology";
import type { TypedGraph } from "../model/typed-graph";
import { TypedRgd } from "../model/typed-rgd";
import { unknownsIn } from "../read/emitted";
import type { GraphNode } from "../read/node";
import { stampsGraph } from "../read/standalone";
import type { Data } from "../render/data";
import { asData, descendants, metadataOf, valueAt } from "../render/data";
import type { RenderFault } from "../render/faults";
import { DEEPEST_NESTING, renderFaults } from "../render/faults";
import { innerGraphOf } from "../render/inner";
import { refusals, storedInstance } from "../render/instance";
import { isSecret } from "../render/predicted";
import { refusalsOfRendered, refusalText, withUnknowns } from "../render/refusals";
import type { FieldChange } from "./differences";
import { fieldChanges } from "./differences";
import type { PlannedObject } from "./objects";
import { gvkOfPlanned, plannedObjects, revisionOf } from "./objects";
import { reapplied } from "./stored";

export const ACTIONS = ["create", "update", "delete", "refused", "unknown"] as const;

export interface Change {
  /** In a nested RGD, the ids on the way with `/` between. Empty for the instance itself. */
  readonly id: string;
  readonly action: (typeof ACTIONS)[number];
  readonly object: Data;
  readonly fields: readonly FieldChange[];
  readonly reason?: string;
  /** kro makes it only once the instance's faults are mended. */
  readonly heldBack?: boolean;
}

/** An instance with the RGD that renders it, or a Graph, which is its own instance. */
export interface Side {
  readonly graph: TypedGraph;
  /** As its manifest has it, or as a cluster gave it. */
  readonly instance: Data;
}

export interface InstancePlan {
  readonly changes: readonly Change[];
  /** Why kro would stop short. */
  readonly problems: readonly string[];
  /** What the Secrets of either side hold, so that it can be hidden wherever it turns up. */
  readonly secrets: readonly string[];
}

const NOTHING: InstancePlan = { changes: [], problems: [], secrets: [] };

/** What kro does when an instance, its RGD or both go from one state to the next. Either may be absent. */
export function planInstance(before: Side | undefined, after: Side | undefined, depth = 0): InstancePlan {
  const was = before && storedInstance(before.graph, before.instance);
  const kept = was && after ? asData(reapplied(was, before.instance, after.instance)) : after?.instance;
  const is = after && kept && storedInstance(after.graph, kept);
  const refused =
    after && is && !isDeepStrictEqual(before?.instance, after.instance) ? refusalsOfEdit(after, was, is) : [];
  if (after && refused.length > 0) {
    const stays = before ? planInstance(before, { ...after, instance: before.instance }, depth) : NOTHING;
    return {
      ...stays,
      changes: [
        { id: "", action: "refused", object: after.instance, fields: [], reason: refused.join(" ") },
        ...stays.changes,
      ],
    };
  }
  const objectsOf = (side: Side | undefined, stored: Data | undefined) =>
    side && stored ? plannedObjects(side.graph, stored) : [];
  const [old, now] = [objectsOf(before, was), objectsOf(after, is)];
  const pairs = paired(old, now);
  // Looking for faults costs as much again, and most instances do not change.
  const differs = pairs.some(
    ([a, b]) => !a || !b || a.doubt?.key !== b.doubt?.key || fieldChanges(a.object, b.object).length > 0,
  );
  const faultsOf = (side: Side | undefined, stored: Data | undefined) =>
    differs && side && stored
      ? renderFaults(side.graph, stored).filter(({ kind, ids }) => kind !== "unchecked" && ids.length === 1)
      : [];
  const [oldFaults, faults] = [faultsOf(before, was), faultsOf(after, is)];
  const neverApplied = stoppedBy(before?.graph, oldFaults);
  const stopped = stoppedBy(
    after?.graph,
    faults.filter(({ kind }) => kind !== "refused"),
  );

  const own: Change[] = [];
  const nested: InstancePlan[] = [];
  for (const [earlier, next] of pairs) {
    const previous = earlier && !neverApplied(earlier.resource) ? earlier : undefined;
    if (next && stopped(next.resource)) continue;
    const change = changeOf(previous, next, after?.graph);
    if (change) own.push(doubted(change, before?.graph, after?.graph));
    const [childBefore, childAfter] = [childOf(before, previous), childOf(after, next)];
    if (!(childBefore || childAfter) || change?.action === "refused" || depth >= DEEPEST_NESTING) continue;
    // A Graph that is only partly known cannot be compared.
    if (isUnread(previous, childBefore) || isUnread(next, childAfter)) continue;
    const inner = planInstance(childBefore, childAfter, depth + 1);
    nested.push(within((next ?? earlier) as PlannedObject, inner, change?.action === "delete"));
  }

  // kro applies nothing after an expression fails, and prunes nothing while an object is refused or unresolved.
  const fails = faults.some(({ kind }) => kind === "failed");
  const prunes = faults.length === 0 && !own.some(({ action }) => action === "refused");
  const held = (change: Change): Change =>
    fails || (change.action === "delete" && !prunes) ? { ...change, heldBack: true } : change;
  const wasHeld = new Set(
    own
      .map(held)
      .filter(({ heldBack }) => heldBack)
      .map(({ id }) => id),
  );
  return {
    changes: [
      ...own.map(held),
      ...nested
        .flatMap(({ changes }) => changes)
        .map((change) => (wasHeld.has(change.id.split("/")[0] ?? "") ? { ...change, heldBack: true } : change)),
    ],
    problems: [
      ...new Set([
        ...faults.flatMap(problemText),
        ...unplanned(before, after),
        ...nested.flatMap(({ problems }) => problems),
      ]),
    ],
    secrets: [...[...old, ...now].flatMap(secretValues), ...nested.flatMap(({ secrets }) => secrets)],
  };
}

/** An object that one side lacks may be among the resources that are not known of its composition. */
function doubted(change: Change, before: TypedGraph | undefined, after: TypedGraph | undefined): Change {
  const lacking = change.action === "delete" ? after : change.action === "create" ? before : undefined;
  const [gap] = lacking?.source.gaps ?? [];
  if (!gap) return change;
  const likely =
    change.action === "delete"
      ? "It is deleted, unless it is still made."
      : "It is created, unless it was made before.";
  return { ...change, action: "unknown", reason: `${likely} ${gap}` };
}

function unplanned(before: Side | undefined, after: Side | undefined): string[] {
  const gaps = [before, after].flatMap((side) => side?.graph.source.gaps ?? []);
  const stateOf = (side: Side | undefined) => side && [revisionOf(side.graph), side.instance.spec];
  const isSame = gaps.length === 0 || isDeepStrictEqual(stateOf(before), stateOf(after));
  return isSame
    ? []
    : (after?.graph.source.gaps.length ? after.graph.source.gaps : gaps).map((gap) => `Not planned in full. ${gap}`);
}

function refusalsOfEdit({ graph, instance }: Side, was: Data | undefined, is: Data): string[] {
  if (!(graph instanceof TypedRgd)) return [];
  const { gvk } = graph.source;
  const schema = { properties: { spec: graph.simpleSchema.spec } };
  const updates = was && gvk ? refusedUpdates(withUnknowns(was), withUnknowns(is), gvk, schema) : [];
  return [...refusals(graph, asData(withUnknowns(instance))), ...updates].map(refusalText);
}

type Pair = readonly [PlannedObject | undefined, PlannedObject | undefined];

/** Objects are matched by identity, whatever their ids. */
function paired(old: readonly PlannedObject[], now: readonly PlannedObject[]): Pair[] {
  const left = new Map(old.map((each) => [each.identity, each]));
  const pairs = now.map((next): Pair => [left.get(next.identity), next]);
  for (const { identity } of now) left.delete(identity);
  return [...pairs, ...[...left.values()].map((earlier): Pair => [earlier, undefined])];
}

/** Tells the resources at fault, and those that read them. */
function stoppedBy(graph: TypedGraph | undefined, faults: readonly RenderFault[]): (resource: GraphNode) => boolean {
  return (resource) =>
    !!graph && faults.length > 0 && faults.some((fault) => withDependencies(graph, [resource]).has(fault.resource));
}

function changeOf(
  earlier: PlannedObject | undefined,
  next: PlannedObject | undefined,
  graph: TypedGraph | undefined,
): Change | undefined {
  const { resource, object } = next ?? earlier ?? {};
  if (!resource || !object) return undefined;
  const isPatch = resource.role === "patch";
  const fields =
    isPatch || (earlier && next) ? fieldChanges(earlier?.object ?? bare(object), next?.object ?? bare(object)) : [];
  const base = { id: resource.path, object, fields };
  if (earlier && next && fields.length === 0 && earlier.doubt?.key === next.doubt?.key) return undefined;
  const doubt = next?.doubt ?? earlier?.doubt;
  if (isPatch && !next)
    return {
      ...base,
      action: doubt ? "unknown" : "update",
      reason: "The patch is gone, so kro lets go of its fields.",
    };
  if (doubt)
    return { ...base, action: "unknown", reason: `${next ? "" : "If it exists, it is deleted. "}${doubt.reason}` };
  if (!next || !graph) return { ...base, action: "delete" };
  const schema = graph.definitionOf(resource)?.schema;
  const updates = earlier
    ? refusedUpdates(withUnknowns(earlier.object), withUnknowns(object), gvkOfPlanned(next), schema)
        // What a patch leaves out, the object may have all the same.
        .filter(({ path }) => !isPatch || [earlier.object, object].every((each) => valueAt(each, path) !== undefined))
    : [];
  const reason = [...refusalsOfRendered(graph, resource, object), ...updates].map(refusalText).join(" ");
  if (reason) return { ...base, action: "refused", reason };
  if (!earlier && isPatch)
    return { ...base, action: "update", reason: "A new patch sets these, whatever they are now." };
  if (!earlier) return { ...base, action: "create" };
  if (!fields.every(({ uncertain }) => uncertain)) return { ...base, action: "update" };
  const changed = resource.bodyFields.filter((field) => fields.some(({ path }) => overlap(path, field.path)));
  const [why] = changed.flatMap(({ scalar }) => unknownsIn(graph.source, scalar.value));
  return {
    ...base,
    action: "unknown",
    reason: why ? `It may change: ${why}.` : "Its new values are known after apply.",
  };
}

/** An object with only its identity. */
function bare(object: Data): Data {
  const { name, namespace } = metadataOf(object);
  return { apiVersion: object.apiVersion, kind: object.kind, metadata: { name, namespace } };
}

const isUnread = (planned: PlannedObject | undefined, child: Side | undefined): boolean =>
  !!planned && !child && stampsGraph(planned.resource);

function childOf(side: Side | undefined, planned: PlannedObject | undefined): Side | undefined {
  const graph = side && planned && innerGraphOf(side.graph, planned.resource, planned.object);
  return graph && planned && { graph, instance: planned.object };
}

function within({ resource, doubt }: PlannedObject, inner: InstancePlan, isDeleted: boolean): InstancePlan {
  const changes = inner.changes.map((change): Change => {
    const id = [resource.path, change.id].filter(Boolean).join("/");
    return doubt && !isDeleted ? { ...change, id, action: "unknown", reason: doubt.reason } : { ...change, id };
  });
  return { ...inner, changes, problems: inner.problems.map((problem) => `In ${code(resource.path)}: ${problem}`) };
}

function problemText({ kind, resource, reason }: RenderFault): string[] {
  if (kind === "refused") return [];
  return [
    kind === "unset"
      ? `${code(resource.path)} waits for ever for ${reason}.`
      : `${code(resource.path)} fails. ${reason}`,
  ];
}

/** A Graph may hold the templates of Secrets. */
const secretValues = ({ resource, object }: PlannedObject): string[] =>
  (stampsGraph(resource) ? [...descendants(object)].map(({ value }) => asData(value)) : [object]).flatMap(
    valuesOfSecret,
  );

function valuesOfSecret(object: Data): string[] {
  if (!isSecret(object)) return [];
  const texts = (field: unknown) => Object.values(asData(field)).filter((value) => typeof value === "string");
  return [
    ...texts(object.stringData),
    ...texts(object.data).flatMap((text) => [text, Buffer.from(text, "base64").toString()]),
  ];
}
