import type { KubeObject } from "../../cluster/clusters";
import type { Diagnosis } from "../../kro/diagnosis/model";
import { headingOf, isActive, isReady, stateOf, textOf } from "../../kro/diagnosis/status";
import { RGD_GVK } from "../../kro/read/rgd";
import { objectName } from "../../kro/render/data";
import type { Gvk } from "../../kube/gvk";
import type { Workspace } from "../../project/workspace";
import { count } from "../../text/words";
import { examine } from "./examine";
import { checkedRgdOf, type Inspected, type InstanceName, liveFindings, onlyDiagnosis, unread } from "./inspect";
import type { Source } from "./source";

/** Without a namespace: in all of them or, for a user who may not see them all, in the context's. */
async function listed(source: Source, gvk: Gvk, namespace?: string) {
  const result = await source.list(gvk, { namespace });
  const retries = !namespace && result.state === "unknown" && result.reason === "forbidden";
  return retries
    ? { result: await source.list(gvk, { namespace: source.namespace }), only: source.namespace }
    : { result, only: namespace };
}

async function requireListed(source: Source, gvk: Gvk, namespace?: string) {
  const { result, only } = await listed(source, gvk, namespace);
  if (result.state !== "found") throw unread(source, `The list of ${gvk.kind} objects`, gvk, result);
  return { objects: result.objects.toSorted((a, b) => (objectName(a) < objectName(b) ? -1 : 1)), only };
}

export type ListedInstance = InstanceName & { readonly state?: string };

const entryOf = (gvk: Gvk, object: KubeObject): ListedInstance => ({
  gvk,
  name: object.metadata.name,
  namespace: textOf(object.metadata.namespace) || undefined,
  state: stateOf(object),
});

export async function instancesOf(source: Source, gvks: readonly Gvk[]): Promise<ListedInstance[]> {
  const served = gvks.filter(
    ({ group, kind, version }) => source.view()?.ask(group, kind, [version]).state !== "unserved",
  );
  // Of several RGDs in one file, some may not be applied.
  const lists = (served.length > 0 ? served : gvks).map(async (gvk) =>
    (await requireListed(source, gvk)).objects.map((object) => entryOf(gvk, object)),
  );
  return (await Promise.all(lists)).flat();
}

/** Each diagnosis reads the instance's objects. */
const MOST_DIAGNOSED = 50;

export interface InspectedKind extends Pick<Inspected, "analysis" | "quotable" | "summary"> {
  readonly instances: readonly (ListedInstance & { readonly diagnosis: Diagnosis })[];
}

/** A kind's instances, with the first cause of each that is not ready. Drift is not sought. */
export async function inspectKind(
  workspace: Workspace,
  source: Source,
  path: string,
  gvk: Gvk,
  namespace?: string,
): Promise<InspectedKind> {
  const { analysis, rgd } = await checkedRgdOf(workspace, path, gvk);
  const { objects, only } = await requireListed(source, gvk, namespace);
  const unready = objects.filter((object) => !isReady(object));
  const diagnosed = new Set(unready.slice(0, MOST_DIAGNOSED));
  const instances = [];
  for (const object of objects) {
    const diagnosis = diagnosed.has(object)
      ? (await examine({ workspace, path, source }, rgd, object)).diagnosis
      : { ...headingOf(object), resources: [], causes: [] };
    instances.push({ ...entryOf(gvk, object), diagnosis });
  }
  const findings = instances.flatMap(({ diagnosis }) => {
    const causes = diagnosis.causes
      .slice(0, 1)
      .map((cause) => ({ ...cause, change: undefined, message: `${diagnosis.name}: ${cause.message}` }));
    return causes.length > 0 ? liveFindings(workspace, analysis, onlyDiagnosis(rgd, { ...diagnosis, causes })) : [];
  });
  const more =
    unready.length > MOST_DIAGNOSED ? ` Only the first ${MOST_DIAGNOSED} that are not ready were diagnosed.` : "";
  return {
    analysis: { ...analysis, findings },
    quotable: analysis.text,
    instances,
    summary: `${gvk.kind} in ${source.title}${only ? `, namespace ${only}` : ""}: ${readiness(objects)}.${more}`,
  };
}

const readiness = (objects: readonly KubeObject[]): string =>
  objects.length > 0
    ? `${objects.filter(isReady).length} of ${count(objects.length, "instance")} ready`
    : "no instances";

export interface LiveState {
  readonly text: string;
  /** What there is to inspect. */
  readonly offers: "rgd" | "instances" | undefined;
}

/** An RGD's state and that of its instances, in a few words. Nothing if the cluster does not tell. */
export async function liveStateOf(source: Source, name: string, gvk: Gvk): Promise<LiveState | undefined> {
  const definition = await source.get(RGD_GVK, undefined, name);
  if (definition.state === "missing") return { text: `Not applied in ${source.title}`, offers: undefined };
  const state = definition.state === "found" ? (stateOf(definition.object) ?? "No state yet") : undefined;
  // The instances of an inactive RGD's kind may be another's.
  if (definition.state === "found" && !isActive(definition.object))
    return { text: `${state} in ${source.title}`, offers: "rgd" };
  const { result, only } = await listed(source, gvk);
  const objects = result.state === "found" ? result.objects : undefined;
  const tally = objects && `${readiness(objects)}${only ? ` in namespace ${only}` : ""}`;
  const text = [state && `${state} in ${source.title}`, tally].filter(Boolean).join(" · ");
  return text ? { text, offers: objects?.length ? "instances" : undefined } : undefined;
}
