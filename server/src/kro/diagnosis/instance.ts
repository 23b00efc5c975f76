import { isSuspended } from "../../kube/ownership/applyset";
import { code, count, series } from "../../text/words";
import { TypedRgd } from "../model/typed-rgd";
import type { GraphNode } from "../read/node";
import { Halt, orHalt } from "../render/halt";
import { firstUnready } from "../render/readiness";
import { statusOf } from "../render/status";
import { complaintsIn } from "./complaints";
import { definitionCauses } from "./definition";
import { deletionCauses, deletionStatuses, unfinishedPrunes } from "./deletion";
import { failedExpression, notReady, pendingField } from "./expressions";
import { graphCauses } from "./graph";
import { type Cause, type Diagnosis, type Evidence, isWait, type ResourceStatus } from "./model";
import { dependenciesOf, memberName, membersOf } from "./objects";
import { failingConditions, unmetReady } from "./own-conditions";
import { placeOfResource, placeOfTitle } from "./places";
import { foreseenRefusals } from "./refusal";
import { absentReference, reportedCause } from "./reported";
import { conditionsOf, headingOf, isActive, isDeleting, isReady, quoted } from "./status";

/** Why an instance is not ready: what kro says, and what the objects show where it says nothing. */
export function diagnoseInstance(evidence: Evidence): Diagnosis {
  const { instance, run } = evidence;
  const causes = causesOf(evidence);
  const resources = isDeleting(instance)
    ? deletionStatuses(evidence)
    : [...run.outcomes.keys()]
        .filter(({ role }) => role !== "graph")
        .map((resource) => resourceStatus(evidence, resource, causes));
  return { ...headingOf(instance), resources, causes };
}

function causesOf(evidence: Evidence): Cause[] {
  const { graph, instance, definition } = evidence;
  if (!(graph instanceof TypedRgd)) return graphCauses(evidence, inOrder(evidence, observedCauses(evidence)));
  const reported = inOrder(evidence, reportedCauses(evidence));
  const inactive = definition && !isActive(definition) ? definitionCauses(graph, definition, []) : [];
  if (isDeleting(instance)) return firstOf(reported, deletionCauses(evidence), inactive, [unexplained(evidence)]);
  if (isSuspended(instance)) {
    const message =
      "The instance is suspended by its annotation `kro.run/reconcile`, so kro applies nothing for it. Remove the annotation to resume.";
    return [{ kind: "suspended", range: placeOfTitle(graph), message }];
  }
  const { state, stale } = headingOf(instance);
  if (isReady(instance)) return [];
  // An instance is briefly so after each change, which is no cause.
  if (isActive(instance) && !stale) return firstOf(unfinishedPrunes(evidence), unmetReady(evidence));
  // kro goes on serving the last graph that it accepted, so an inactive RGD is not always to blame.
  const placed = reported.filter(({ kind }) => kind !== "stalled");
  if (inactive.length > 0 && placed.length === 0) return inactive;
  const seen = inOrder(evidence, observedCauses(evidence)).filter(
    ({ resource }) => !reported.some((cause) => cause.resource === resource && cause.kind !== "stalled"),
  );
  // Of a collection, or just after it has made an object, kro says only that something is pending.
  const isBettered = (cause: Cause) =>
    seen.some(({ resource }) => resource === cause.resource || cause.message.includes("data pending"));
  const unplaced = reported.filter((cause) => !placed.includes(cause) && !isBettered(cause));
  const isUntold = state === "ERROR" && reported.length === 0 && seen.every(isWait);
  const found = [...placed, ...unplaced, ...(isUntold ? foreseenRefusals(evidence) : []), ...seen];
  return found.length > 0 || !state || isActive(instance) ? found : [unexplained(evidence)];
}

const firstOf = (...lists: Cause[][]): Cause[] => lists.find(({ length }) => length > 0) ?? [];

/** kro's errors come in no order. What has failed matters more than what waits, and a resource counts once. */
function inOrder({ run }: Evidence, causes: readonly Cause[]): Cause[] {
  const order: (GraphNode | undefined)[] = [...run.outcomes.keys(), undefined];
  return causes
    .toSorted((a, b) => Number(isWait(a)) - Number(isWait(b)) || order.indexOf(a.resource) - order.indexOf(b.resource))
    .filter((cause, at, all) => all.findIndex(({ resource }) => resource === cause.resource) === at);
}

/** In the order in which kro sets them. `Ready` only repeats one of them. */
const STAGES = ["GraphResolved", "InstanceManaged", "ResourcesReady"];

/** Neither says what is wrong. */
const UNINFORMATIVE = /^(deleting resources|reconciliation suspended|condition ".*" is awaiting|$)/;

function reportedCauses(evidence: Evidence): Cause[] {
  const { instance } = evidence;
  const failing = conditionsOf(instance).filter(
    ({ status, message }) => status !== "True" && !UNINFORMATIVE.test(message),
  );
  const own = STAGES.flatMap((stage) => failing.filter(({ type }) => type === stage));
  // An RGD's own conditions replace kro's, and may pass on its message.
  const passedOn = failing.filter(({ message }) => message.startsWith("resource reconciliation failed: "));
  const [condition] = [...own, ...passedOn].filter(
    ({ message }) => !isDeleting(instance) || /^(deletion blocked|failed removing)/.test(message),
  );
  return condition ? complaintsIn(condition.message).map((complaint) => reportedCause(evidence, complaint)) : [];
}

/** kro names only one field that is pending, and nothing at all if the RGD writes conditions of its own. */
function observedCauses(evidence: Evidence): Cause[] {
  const { graph, run, unread } = evidence;
  const isSeen = (resource: GraphNode) =>
    !unread.has(resource) && membersOf(evidence, resource).every(({ observed }) => observed);
  const ofHalt = ({ state, cause, unpredictable, reason }: Halt): Cause[] => {
    if (!cause || unpredictable) return [];
    return state === "waiting"
      ? [pendingField(evidence, cause.field, cause.expression)]
      : [failedExpression(evidence, cause.field, cause.expression, cause.failure?.message ?? reason)];
  };
  const inResources = [...run.outcomes].flatMap(([resource, outcome]): Cause[] => {
    if (outcome instanceof Halt) {
      if (outcome.sought) return unread.has(resource) ? [] : [absentReference(evidence, resource, outcome.sought)];
      return dependenciesOf(evidence, resource).every(isSeen) ? ofHalt(outcome) : [];
    }
    const unready = firstUnready(graph, resource, outcome.members);
    if (!unready) return [];
    return unready.halt.state === "failed" ? ofHalt(unready.halt) : [notReady(evidence, resource, unready.field)];
  });
  if (!graph.source.resources.every(isSeen)) return inResources;
  const inStatus = [orHalt(() => statusOf(graph, run.evaluation)), ...failingConditions(evidence)];
  return [...inResources, ...inStatus.filter((each) => each instanceof Halt).flatMap(ofHalt)];
}

/** All that is left to say: the instance's own conditions, and the first object that is not to be seen. */
function unexplained(evidence: Evidence): Cause {
  const { graph, instance, run, conceal } = evidence;
  if (isDeleting(instance)) {
    const message =
      "The instance is being deleted, and none of the objects that were read holds it up. Is kro running?";
    return { kind: "stalled", range: placeOfTitle(graph), message };
  }
  const [resource, outcome] =
    [...run.outcomes].find(([, each]) =>
      each instanceof Halt ? each.sought : each.members.some(({ observed }) => !observed),
    ) ?? [];
  const lacking =
    outcome instanceof Halt ? outcome.sought : outcome?.members.filter(({ observed }) => !observed).map(memberName)[0];
  const details = conditionsOf(instance)
    .filter(({ status }) => status !== "True")
    .map(({ type, status, reason, message }) => `${code(type)} is ${status}: ${quoted(conceal(message || reason))}`);
  return {
    kind: "stalled",
    resource,
    range: resource ? placeOfResource(graph, resource) : placeOfTitle(graph),
    message: `The instance's conditions name no cause${lacking ? `, but ${lacking} was not found` : ""}. kro's log may tell more.`,
    details,
  };
}

function resourceStatus(evidence: Evidence, resource: GraphNode, causes: readonly Cause[]): ResourceStatus {
  const id = resource.path;
  const outcome = evidence.run.outcomes.get(resource);
  const cause = causes.find((each) => each.resource === resource);
  const members = membersOf(evidence, resource);
  const [only] = members;
  const several = resource.role === "def" ? "" : count(members.length, `${resource.gvk?.kind ?? ""} object`.trim());
  const objects = only && !resource.collection ? memberName(only) : several;
  if (cause) {
    const note = outcome instanceof Halt ? (outcome.sought ?? "") : objects;
    return { id, state: isWait(cause) ? "waiting" : cause.kind === "blocked-deletion" ? "deleting" : "failed", note };
  }
  if (outcome instanceof Halt) {
    if (outcome.state === "skipped") return { id, state: "skipped", note: outcome.reason };
    const above = dependenciesOf(evidence, resource).filter(
      (each) => each.role !== "graph" && isHeld(evidence, each, causes),
    );
    if (above.length > 0)
      return { id, state: "waiting", note: `It reads ${series(above.map((each) => code(each.path)))}.` };
    const note = outcome.sought ? `${outcome.sought} was not read.` : evidence.conceal(outcome.reason);
    return { id, state: "unknown", note };
  }
  if (members.every(({ observed }) => observed))
    return { id, state: outcome?.unready ? "waiting" : "ready", note: objects };
  const note = (fate: string) => `${members.filter(({ observed }) => !observed).map(memberName)[0]} ${fate}.`;
  return evidence.unread.has(resource)
    ? { id, state: "unknown", note: note("was not read") }
    : { id, state: "waiting", note: note("does not exist") };
}

/** Whether it is a cause, or reads one. */
function isHeld(evidence: Evidence, resource: GraphNode, causes: readonly Cause[]): boolean {
  const reached = new Set([resource]);
  for (const each of reached) for (const dependency of dependenciesOf(evidence, each)) reached.add(dependency);
  return causes.some((cause) => cause.resource && reached.has(cause.resource));
}
