import type { KubeObject } from "../../cluster/clusters";
import { LiveReads, type Members } from "../../cluster/live-reads";
import { withDetails } from "../../kro/diagnosis/child";
import { diagnoseInstance } from "../../kro/diagnosis/instance";
import type { Cause, Conceal, Diagnosis } from "../../kro/diagnosis/model";
import { isActive, isDeleting, isGraph, isReady, listAt, textOf } from "../../kro/diagnosis/status";
import type { TypedGraph } from "../../kro/model/typed-graph";
import { TypedRgd } from "../../kro/model/typed-rgd";
import { readManifests } from "../../kro/read/file";
import { sensitiveFields } from "../../kro/read/sensitive";
import { asData, mapValues } from "../../kro/render/data";
import { SecretValue } from "../../kro/render/secrets";
import { ApplySet, applySetOf, gvkOfObject } from "../../kube/ownership/applyset";
import { PART_OF } from "../../kube/ownership/labels";
import { kindsInRgds } from "../../project/analysis";
import type { Workspace } from "../../project/workspace";
import { definitionOf, definitionText } from "./find-rgd";
import { type Observation, observe, targetOf } from "./observe";
import { Secrecy } from "./secrecy";
import type { Source } from "./source";

/** What one inspection reads from. `path` is the RGD's file, whose schemas and settings hold for nested RGDs too. */
export interface Reader {
  readonly workspace: Workspace;
  readonly path: string;
  readonly source: Source;
}

export interface Examined {
  readonly diagnosis: Diagnosis;
  readonly observation: Observation;
  readonly applySet: ApplySet;
  readonly members: Members;
  readonly secrecy: Secrecy;
  /** The RGD that kro serves the instance with. */
  readonly definition: KubeObject | undefined;
}

interface Options {
  /** Search every kind for the instance's label, which otherwise only a deletion or an unfinished prune needs. */
  readonly thorough?: boolean;
  /** One for each instance that this one lies in, since their secrets may have been passed down. */
  readonly outer?: readonly Conceal[];
}

/** An RGD may render an instance of itself. */
const DEEPEST = 8;
/** How many causes have their object's events read. */
const MOST_DETAILED = 5;
const EVENTS = { group: "", version: "v1", kind: "Event" };

/** Reads all that a diagnosis needs, and makes it. */
export async function examine(
  reader: Reader,
  graph: TypedGraph,
  instance: KubeObject,
  { thorough, outer = [] }: Options = {},
): Promise<Examined> {
  const { source } = reader;
  const sensitive = graph instanceof TypedRgd ? sensitiveFields(graph.source) : [];
  const spec = mapValues(asData(instance.spec), (value, name) =>
    sensitive.includes(name) ? new SecretValue(value) : value,
  );
  const marked = sensitive.length > 0 ? { ...instance, spec } : instance;
  const [observation, definition] = await Promise.all([observe(graph, marked, source), definitionOf(source, instance)]);
  const { rendering, reads, run, externals } = observation;
  const rendered = rendering.objects.map(({ object }) => object);
  const applySet = new ApplySet(instance, rendered);
  const members = isGraph(instance)
    ? await managedBy(source, instance)
    : thorough || isDeleting(instance) || isActive(instance)
      ? await source.labelled(PART_OF, applySet.id, applySet.namespaces)
      : { objects: [], unsearched: [] };
  const objects = [...reads.objects, ...members.objects];
  const secrecy = new Secrecy([...rendered, ...objects], spec);
  // What was computed from a secret is no secret to drift, where it is known by its place, but a message may quote it.
  const computed = new Secrecy(
    [],
    rendering.objects.map((each) => each.marked),
  );
  const conceals = [...outer, (text: string) => computed.conceal(secrecy.conceal(text))];
  const conceal: Conceal = (text) => conceals.reduce((rest, each) => each(rest), text);
  const unread = [...rendering.objects.map((each) => targetOf(each.resource, each.marked)), ...externals].filter(
    ({ wanted }) => {
      const state = reads.resultOf(wanted)?.state;
      return state === "unknown" || (source.files && state !== "found");
    },
  );
  const diagnosis = diagnoseInstance({
    graph,
    instance,
    definition,
    run,
    members: [...new Map(objects.map((object) => [object.metadata.uid ?? object, object])).values()].filter((object) =>
      isGraph(instance)
        ? members.objects.some(({ metadata }) => metadata.uid === object.metadata.uid)
        : applySetOf(object) === applySet.id,
    ),
    unread: new Set(unread.map(({ resource }) => resource)),
    conceal,
  });
  const detailed = async (cause: Cause, at: number): Promise<Cause> => {
    const subject = objects.find(
      (object) =>
        object.metadata === cause.subject?.metadata ||
        (object.metadata.uid && object.metadata.uid === asData(cause.subject?.metadata).uid),
    );
    if (!subject || at >= MOST_DETAILED) return withDetails(cause, [], undefined, conceal);
    const nested = outer.length < DEEPEST ? await nestedDiagnosis(reader, subject, conceals) : undefined;
    return withDetails(cause, await warningsOf(source, subject), nested, conceal);
  };
  const causes = await Promise.all(diagnosis.causes.map(detailed));
  return { diagnosis: { ...diagnosis, causes }, observation, applySet, members, secrecy, definition };
}

/** A Graph lists its objects in its status, and gives them no label of its own. */
async function managedBy(source: Source, graph: KubeObject): Promise<Members> {
  const listed = listAt(graph, "status", "managedResources").map(asData);
  const reads = new LiveReads(source);
  await reads.read(
    listed.map((each) => ({
      gvk: gvkOfObject(each),
      namespace: textOf(each.namespace) || undefined,
      name: textOf(each.name),
    })),
  );
  return { objects: reads.objects, unsearched: [] };
}

/** Events only add to a cause, so one who may not list them still gets that. */
async function warningsOf(source: Source, { metadata }: KubeObject): Promise<readonly KubeObject[]> {
  const filter = {
    namespace: textOf(metadata.namespace) || "default",
    fieldSelector: `type=Warning,involvedObject.uid=${metadata.uid}`,
  };
  const kinds = source.files ? [EVENTS, { ...EVENTS, group: "events.k8s.io" }] : [EVENTS];
  const lists = await Promise.all(kinds.map((gvk) => source.list(gvk, filter)));
  return lists.flatMap((list) => (list.state === "found" ? list.objects : []));
}

async function nestedDiagnosis(
  reader: Reader,
  object: KubeObject,
  outer: readonly Conceal[],
): Promise<Diagnosis | undefined> {
  const { workspace, path, source } = reader;
  const definition = isReady(object) ? undefined : await definitionOf(source, object);
  const [written] = definition ? readManifests(definitionText(definition)).rgds : [];
  if (!written) return undefined;
  await workspace.askCluster(path, kindsInRgds([written]));
  const rgd = await workspace.settle(() => {
    const { kro, catalog } = workspace.inputs(path);
    const typed = new TypedRgd(written, kro, catalog);
    for (const resource of written.resources) typed.definitionOf(resource);
    return typed;
  });
  return (await examine(reader, rgd, object, { outer })).diagnosis;
}
