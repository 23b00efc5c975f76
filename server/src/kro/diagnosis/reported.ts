import { code } from "../../text/words";
import { nodeAt, toPlain } from "../../yaml/tree";
import type { GraphNode } from "../read/node";
import { type Data, metadataOf, objectName } from "../render/data";
import { Halt } from "../render/halt";
import { type Complaint, type Denial, denialIn, withoutValues } from "./complaints";
import { blockedBy } from "./deletion";
import { failedExpression, notReady, pendingField } from "./expressions";
import type { Cause, Evidence } from "./model";
import { type Culprit, culpritOf } from "./objects";
import { isOfType, placeInBody, placeOfIterators, placeOfResource, placeOfTitle, writtenAs } from "./places";
import { refusal } from "./refusal";
import { quoted } from "./status";

const REFUSED =
  /" is (invalid|forbidden)|denied (the )?request|failed calling webhook|typed patch object|cannot be handled as|^namespaces "[^"]*" not found|too large/i;

/** The cause behind one of kro's complaints, placed in the graph. */
export function reportedCause(evidence: Evidence, complaint: Complaint): Cause {
  const { text } = complaint;
  const culprit = culpritOf(evidence, complaint);
  const denial = denialIn(text);
  if (denial) return missingPermission(evidence, complaint, denial, culprit);
  const inExpression = complaint.expression === undefined ? undefined : expressionCause(evidence, complaint);
  return inExpression ?? (culprit && objectCause(evidence, text, culprit)) ?? inKrosWords(evidence, complaint, culprit);
}

function missingPermission(
  { rgd }: Evidence,
  { object }: Complaint,
  denial: Denial,
  culprit: Culprit | undefined,
): Cause {
  // kro also lists a kind that it no longer renders, and writes to the instance's own.
  const resource = culprit?.resource ?? rgd.source.resources.find((each) => object && isOfType(each, object));
  return {
    kind: "missing-permission",
    resource,
    range: resource ? placeInBody(resource, "kind") : placeOfTitle(rgd),
    message: `kro, as \`${denial.user}\`, may not ${quoted(denial.action)} \`kro-analyzer generate rbac\` writes the role that this RGD needs.`,
  };
}

function expressionCause(evidence: Evidence, { id, expression: source = "", text }: Complaint): Cause | undefined {
  const { rgd, run } = evidence;
  const owner = id === undefined ? undefined : rgd.source.resource(id);
  const position = /\b(readyWhen|includeWhen(?! dependency)|forEach) /.exec(text)?.[1];
  const places = writtenAs(owner?.fields ?? rgd.source.fields, source).filter(
    ({ field }) => field.position === (position ?? "template") || (!position && field.position !== "readyWhen"),
  );
  const isHalted = ({ resource }: { resource?: GraphNode }) => {
    const outcome = resource && run.outcomes.get(resource);
    return outcome instanceof Halt && outcome.cause !== undefined;
  };
  const place = places.find(({ field }) => isHalted(field)) ?? places[0];
  if (!place) return undefined;
  const { field, expression } = place;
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
    message: `${conceal(wanted ?? `${resource.gvk?.kind} ${written}`)} does not exist. kro waits for it, and so does whatever reads ${code(resource.id)}.`,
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
    return object && blockedBy(evidence, object, "kro applies nothing until it is gone.");
  }
  if (text.includes("belongs to a different ApplySet")) {
    return {
      kind: "foreign-object",
      resource,
      range: placeInBody(resource, "metadata", "name"),
      message: `${name} belongs to ${ownerOf(member?.observed)}, so kro refuses to apply it for this instance. Give each instance's objects names of their own.`,
    };
  }
  return REFUSED.test(text) ? refusal(evidence, culprit, text) : undefined;
}

function ownerOf(object: Data | undefined): string {
  const labels = new Map(Object.entries(metadataOf(object ?? {}).labels ?? {}));
  const [kind, name, namespace] = ["kind", "name", "namespace"].map((key) => labels.get(`kro.run/instance-${key}`));
  return kind && name ? objectName({ kind, metadata: { name, namespace } }) : "another ApplySet";
}

function inKrosWords({ rgd, conceal }: Evidence, { text, id, object }: Complaint, culprit: Culprit | undefined): Cause {
  const isRefusal = REFUSED.test(text);
  const resource = id !== undefined || object || text.startsWith("collection size") ? culprit?.resource : undefined;
  const collection = rgd.source.resources.find(({ iterators }) => iterators.length > 0);
  const range = () => {
    const iterated = resource ?? collection;
    if (text.includes("collection size of") && iterated) return placeOfIterators(iterated);
    if (!resource) return placeOfResource(rgd, undefined);
    if (/identity collision|conflicts with/.test(text)) return placeInBody(resource, "metadata", "name");
    if (/metadata\.namespace/.test(text)) return placeInBody(resource, "metadata", "namespace");
    if (/selector for/.test(text)) return placeInBody(resource, "metadata", "selector");
    return /no matches for kind/.test(text) ? placeInBody(resource, "kind") : placeOfResource(rgd, resource);
  };
  const message =
    text === "cluster mutated"
      ? "kro has just changed an object. If this lasts, something undoes the change each time, or an expression gives a new value each time."
      : `kro reports: ${quoted(conceal(isRefusal && rgd.source.resources.some(({ gvk }) => gvk?.kind === "Secret") ? withoutValues(text) : text))}`;
  return { kind: isRefusal ? "refused-object" : "stalled", resource, range: range(), message };
}
