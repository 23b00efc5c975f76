import { code } from "../../text/words";
import { nodeAt, toPlain } from "../../yaml/tree";
import type { GraphNode } from "../read/node";
import { type Data, metadataOf, objectName } from "../render/data";
import { Halt } from "../render/halt";
import { type Complaint, type Denial, denialIn, isRefusal } from "./complaints";
import { blockedBy, refusedDeletion } from "./deletion";
import { failedExpression, haltedIn, notReady, pendingField } from "./expressions";
import { inKrosWords } from "./kros-words";
import type { Cause, Evidence } from "./model";
import { type Culprit, culpritOf } from "./objects";
import { isOfType, placeInBody, placeOfResource, placeOfTitle, writtenAs } from "./places";
import { refusal } from "./refusal";
import { quoted } from "./status";

/** The cause behind one of kro's complaints, placed in the graph. */
export function reportedCause(evidence: Evidence, complaint: Complaint): Cause {
  const { text } = complaint;
  const culprit = culpritOf(evidence, complaint);
  const denial = denialIn(text);
  if (denial) return missingPermission(evidence, complaint, denial, culprit);
  if (complaint.deleting) return refusedDeletion(evidence, complaint, culprit?.resource);
  const inExpression = complaint.expression === undefined ? undefined : expressionCause(evidence, complaint);
  return inExpression ?? (culprit && objectCause(evidence, text, culprit)) ?? inKrosWords(evidence, complaint, culprit);
}

function missingPermission(
  { graph }: Evidence,
  { object }: Complaint,
  denial: Denial,
  culprit: Culprit | undefined,
): Cause {
  // kro also lists a kind that it no longer renders, and writes to the instance's own.
  const resource = culprit?.resource ?? graph.source.resources.find((each) => object && isOfType(each, object));
  return {
    kind: "missing-permission",
    resource,
    range: resource ? placeInBody(resource, "kind") : placeOfTitle(graph),
    message: `kro, as \`${denial.user}\`, may not ${quoted(denial.action)} \`kro-analyzer generate rbac\` writes the ${graph.spec ? "role that this RGD" : "roles that this Graph"} needs.`,
  };
}

function expressionCause(evidence: Evidence, { id, expression: source = "", text }: Complaint): Cause | undefined {
  const { graph, run } = evidence;
  const owner = id === undefined ? undefined : graph.source.resource(id);
  const position = /\b(readyWhen|includeWhen(?! dependency)|forEach) /.exec(text)?.[1];
  const places = writtenAs(owner?.fields ?? graph.source.fields, source).filter(
    ({ field }) => field.position === (position ?? "template") || (!position && field.position !== "readyWhen"),
  );
  const isHalted = ({ resource }: { resource?: GraphNode }) => {
    const outcome = resource && run.outcomes.get(resource);
    return outcome instanceof Halt && outcome.cause !== undefined;
  };
  const place = places.find(({ field }) => isHalted(field)) ?? places[0];
  if (!place) return undefined;
  const { field } = place;
  // kro quotes the whole of a string with several expressions.
  const expression = place.expression ?? haltedIn(evidence, field);
  if (field.resource && field.position === "readyWhen" && text.includes("(waiting for readiness)"))
    return notReady(evidence, field.resource, field);
  if (text.endsWith("(data pending)")) return pendingField(evidence, field, expression);
  return failedExpression(
    evidence,
    field,
    expression,
    text.replace(/^.*(?:eval|convert) "(?:[^"\\]|\\.)*": /s, "").replace(/^([^(]*)\)$/, "$1"),
  );
}

export function absentReference({ conceal }: Evidence, resource: GraphNode, wanted: string | undefined): Cause {
  const written = toPlain(nodeAt(resource.body, "metadata", "name"));
  return {
    kind: "missing-object",
    resource,
    range: placeInBody(resource, "metadata", "name"),
    message: `${conceal(wanted ?? `${resource.gvk?.kind} ${written}`)} does not exist. kro waits for it, and so does whatever reads ${code(resource.path)}.`,
  };
}

/** The name of the object that an external reference was not found under. */
export function soughtName({ run }: Evidence, resource: GraphNode): string | undefined {
  const outcome = run.outcomes.get(resource);
  return outcome instanceof Halt ? outcome.sought : undefined;
}

function objectCause(evidence: Evidence, text: string, culprit: Culprit): Cause | undefined {
  const { resource, member, name } = culprit;
  if (/^waiting for external reference "\w+": not found/.test(text))
    return absentReference(evidence, resource, soughtName(evidence, resource));
  if (text.includes("is currently being deleted")) {
    const object = evidence.members.find(
      (each) => text.includes(`${metadataOf(each).name}" for node`) && isOfType(resource, { type: String(each.kind) }),
    );
    const outlook = "kro applies nothing until it is gone.";
    if (object) return blockedBy(evidence, object, outlook);
    const message = `${name} is being deleted. ${outlook}`;
    return { kind: "blocked-deletion", resource, range: placeOfResource(evidence.graph, resource), message };
  }
  if (text.includes("belongs to a different ApplySet")) {
    return {
      kind: "foreign-object",
      resource,
      range: placeInBody(resource, "metadata", "name"),
      message: `${name} belongs to ${ownerOf(member?.observed)}, so kro refuses to apply it for this instance. Give each instance's objects names of their own.`,
    };
  }
  return isRefusal(text) ? refusal(evidence, culprit, text) : undefined;
}

function ownerOf(object: Data | undefined): string {
  const labels = new Map(Object.entries(metadataOf(object ?? {}).labels ?? {}));
  const [kind, name, namespace] = ["kind", "name", "namespace"].map((key) => labels.get(`kro.run/instance-${key}`));
  return kind && name ? objectName({ kind, metadata: { name, namespace } }) : "another ApplySet";
}
