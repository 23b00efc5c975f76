// A Graph has conditions of its own, `Accepted` and `ResourcesConverged`, whose reasons say what kind of fault it is.
// Their messages were read from kro's source (pkg/graphengine), so each is quoted where nothing better is known.

import { code } from "../../text/words";
import type { GraphNode } from "../read/node";
import { type Complaint, complaintOf } from "./complaints";
import { deletionCauses } from "./deletion";
import { notReady, pendingField } from "./expressions";
import type { Cause, CauseKind, Evidence } from "./model";
import { memberName, membersOf } from "./objects";
import { placeInBody, placeOfField, placeOfResource, placeOfTitle, writtenAs } from "./places";
import { absentReference, reportedCause, soughtName } from "./reported";
import { type Condition, conditionsOf, isDeleting, isReady, quoted } from "./status";

/** Why a Graph is not ready. `observed` is what its objects show. */
export function graphCauses(evidence: Evidence, observed: readonly Cause[]): Cause[] {
  const { instance } = evidence;
  const failed = ["Accepted", "ResourcesConverged"].flatMap((wanted) =>
    conditionsOf(instance).filter(({ type, status }) => type === wanted && status === "False"),
  );
  if (isDeleting(instance)) {
    const refusals = failed.filter(({ reason }) => reason === "DeleteFailed");
    return [...refusals.map((each) => conditionCause(evidence, each)), ...deletionCauses(evidence)];
  }
  if (isReady(instance)) return [];
  const reported = failed.slice(0, 1).map((each) => conditionCause(evidence, each));
  if (failed[0]?.type === "Accepted") return reported;
  const seen = [...observed, ...absentTargets(evidence)];
  const isWaiting = ["WaitingForReadiness", "DataPending"].includes(failed[0]?.reason ?? "");
  const isBettered = ({ kind, resource }: Cause) =>
    isWaiting && kind === "stalled" && seen.some((each) => !resource || each.resource === resource);
  const kept = reported.filter((cause) => !isBettered(cause));
  return [...kept, ...seen.filter(({ resource }) => !kept.some((each) => each.resource === resource))];
}

/** kro names each nested graph on the way to a node, and the node itself perhaps twice. */
function nodeNamed({ graph: { source } }: Evidence, text: string): GraphNode | undefined {
  let found: GraphNode | undefined;
  for (const [, id = ""] of text.matchAll(/\b(?:apply|node|collection) "(\w+)"/g))
    found = found ? (found.children.find((child) => child.id === id) ?? found) : source.resource(id);
  return found;
}

const QUOTED: Readonly<Record<string, readonly [CauseKind, string]>> = {
  InvalidGraph: ["inactive-rgd", "kro refuses this Graph, and applies nothing"],
  FieldManagerConflict: ["foreign-object", "Another manager owns a field, and kro does not take it over"],
  PruneFailed: ["blocked-deletion", "kro cannot delete an object that the Graph no longer has"],
  ReleaseFailed: ["blocked-deletion", "kro cannot let go of the fields of an earlier patch"],
  DeleteFailed: ["blocked-deletion", "The Graph is being deleted, but kro cannot remove what it made"],
};

function conditionCause(evidence: Evidence, { reason, message }: Condition): Cause {
  const { graph, conceal } = evidence;
  const resource = nodeNamed(evidence, message);
  const said = message.replace(/^(apply "\w+"( \(\w+\))?: )+/, "");
  const [, inParentheses] = /^[^(]*\((".*?")\)/.exec(said) ?? [];
  const complaint: Complaint = { ...complaintOf(said), id: resource?.path };
  const source = complaint.expression ?? complaintOf(`eval ${inParentheses}`).expression;
  const [written] = resource && source !== undefined ? writtenAs(resource.fields, source) : [];
  if (resource && written?.field.position === "readyWhen" && reason === "WaitingForReadiness")
    return notReady(evidence, resource, written.field);
  if (written && reason === "DataPending") return pendingField(evidence, written.field, written.expression);
  if (resource && /^(external ref|patch target) .* not found/.test(said)) return absent(evidence, resource);
  const [kind, lead] = (Object.hasOwn(QUOTED, reason) && QUOTED[reason]) || [];
  if (!kind) return reportedCause(evidence, complaint);
  const place = resource ? placeOfResource(graph, resource) : placeOfTitle(graph);
  const range = written ? placeOfField(written.field, written.expression) : place;
  return { kind, resource, range, message: `${lead}: ${quoted(conceal(said))}` };
}

function absent(evidence: Evidence, resource: GraphNode): Cause {
  if (resource.external) return absentReference(evidence, resource, soughtName(evidence, resource));
  const lacking = membersOf(evidence, resource).find(({ observed }) => !observed);
  return {
    kind: "missing-object",
    resource,
    range: placeInBody(resource, "metadata", "name"),
    message: `${lacking ? memberName(lacking) : "Its object"} does not exist. The patch ${code(resource.path)} waits for it.`,
  };
}

const absentTargets = (evidence: Evidence): Cause[] =>
  evidence.graph.source.resources
    .filter((each) => each.role === "patch" && !evidence.unread.has(each))
    .filter((each) => membersOf(evidence, each).some(({ observed }) => !observed))
    .map((each) => absent(evidence, each));
