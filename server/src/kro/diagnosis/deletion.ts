import { nodeIdOf } from "../../kube/ownership/applyset";
import { code, series } from "../../text/words";
import { headOf, itemsOf, nodeAt, toPlain } from "../../yaml/tree";
import type { GraphNode } from "../read/node";
import { type Data, objectName } from "../render/data";
import { type Complaint, reasonOf } from "./complaints";
import type { Cause, Evidence, ResourceStatus } from "./model";
import { memberNamed } from "./objects";
import { placeOfResource, placeOfTitle } from "./places";
import { isDeleting, listAt, quoted } from "./status";

const KROS_FINALIZERS = ["kro.run/finalizer", "kro.run/graph-finalizer"];

/** A Namespace has more of them in its spec. */
const finalizersOf = (object: Data): string[] =>
  [
    ...listAt(object, "metadata", "finalizers"),
    ...(object.kind === "Namespace" ? listAt(object, "spec", "finalizers") : []),
  ].map(String);

function heldBy(finalizers: readonly string[]): string {
  const [noun, verb] = finalizers.length > 1 ? ["finalizers", "hold"] : ["finalizer", "holds"];
  return `the ${noun} ${series(finalizers.map(code))} ${verb} it`;
}

export function blockedBy({ graph, conceal }: Evidence, object: Data, outlook: string): Cause {
  const resource = graph.source.resource(nodeIdOf(object) ?? "");
  const finalizers = finalizersOf(object);
  const written = itemsOf(nodeAt(resource?.body, "metadata", "finalizers")).find((item) =>
    finalizers.includes(String(toPlain(item))),
  );
  return {
    kind: "blocked-deletion",
    resource,
    subject: object,
    range: placeOfResource(graph, resource),
    related: written ? [{ range: headOf(written), message: "The template sets this finalizer." }] : [],
    message: `${conceal(objectName(object))} is being deleted, but ${finalizers.length > 0 ? heldBy(finalizers) : "has not ended yet"}. ${outlook}`,
  };
}

/** A policy or a webhook keeps kro from deleting an object. */
export function refusedDeletion(
  evidence: Evidence,
  { text, object }: Complaint,
  resource: GraphNode | undefined,
): Cause {
  const { graph, instance, conceal } = evidence;
  const member = memberNamed(evidence, object);
  const name = member ? objectName(member) : code(object?.name ?? "");
  const outlook = isDeleting(instance) ? "The instance stays until it is gone." : "The RGD no longer renders it.";
  return {
    kind: "blocked-deletion",
    resource,
    range: placeOfResource(graph, resource),
    message: `${conceal(`kro cannot delete ${name}: ${quoted(reasonOf(text))}`)} ${outlook}`,
  };
}

/** kro deletes such an object again at each pass, and never gets to call the instance ready. */
export const unfinishedPrunes = (evidence: Evidence): Cause[] =>
  evidence.members
    .filter((object) => isDeleting(object) && finalizersOf(object).length > 0)
    .map((object) => blockedBy(evidence, object, "The instance is not ready until it is gone."));

/** What holds up an instance that is being deleted. kro's own message names no object. */
export function deletionCauses(evidence: Evidence): Cause[] {
  const { graph, instance, members } = evidence;
  const noun = graph.source.grammar.words.reconciled;
  const blocked = members
    .filter(isDeleting)
    .map((object) => blockedBy(evidence, object, `The ${noun} stays until it is gone.`));
  const others = finalizersOf(instance).filter((name) => !KROS_FINALIZERS.includes(name));
  if (blocked.length > 0 || others.length === 0) return blocked;
  const message = `The ${noun} is being deleted, but ${heldBy(others)}.`;
  return [{ kind: "blocked-deletion", range: placeOfTitle(graph), message }];
}

export function deletionStatuses({ run, members, conceal }: Evidence): ResourceStatus[] {
  return [...run.outcomes.keys()]
    .filter(({ role }) => role === "template")
    .map(({ path: id }): ResourceStatus => {
      const left = members.filter((object) => nodeIdOf(object) === id);
      const [first] = [...left.filter(isDeleting), ...left];
      if (!first) return { id, state: "gone", note: "" };
      const note = `${conceal(objectName(first))}${left.length > 1 ? ` and ${left.length - 1} more` : ""}`;
      return { id, state: isDeleting(first) ? "deleting" : "waiting", note };
    });
}
