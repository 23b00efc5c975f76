import { gvkOfObject, nodeIdOf } from "../../kube/ownership/applyset";
import { code } from "../../text/words";
import { topologyOf } from "../model/topology";
import type { GraphNode } from "../read/node";
import { asData, type Data, metadataOf, objectName } from "../render/data";
import { Halt } from "../render/halt";
import type { Member } from "../render/readiness";
import { concealed, revealed } from "../render/secrets";
import type { Complaint, ObjectHint } from "./complaints";
import type { Evidence } from "./model";
import { isOfType } from "./places";

export function membersOf({ run }: Evidence, resource: GraphNode | undefined): readonly Member[] {
  const outcome = resource && run.outcomes.get(resource);
  return !outcome || outcome instanceof Halt ? [] : outcome.members;
}

/** Fit to show, though it may have been computed from a Secret. */
export const memberName = ({ applied, observed }: Member): string =>
  objectName(applied ? asData(concealed(applied)) : (observed ?? {}));

const ownName = ({ applied, observed }: Member): unknown => revealed(metadataOf(applied ?? observed ?? {}).name);

/** The one live object that a name stands for in an expression. */
export function objectNamed(evidence: Evidence, name: string, reader?: GraphNode): Data | undefined {
  const { source, spec } = evidence.graph;
  if (name === "schema" && spec) return evidence.instance;
  const resource = source.scopeOf(reader).lookup(name);
  return resource?.collection ? undefined : membersOf(evidence, resource)[0]?.observed;
}

export function dependenciesOf({ graph }: Evidence, resource: GraphNode): GraphNode[] {
  const references = topologyOf(graph).resources.find(({ id }) => id === resource.path)?.references ?? [];
  return [...new Set(references.flatMap(({ target }) => graph.source.resource(target)?.withNested ?? []))];
}

export interface Culprit {
  readonly resource: GraphNode;
  readonly member: Member | undefined;
  /** Its object, or its id. */
  readonly name: string;
}

/** The instance's own object that a complaint names. */
export const memberNamed = ({ members }: Evidence, hint: ObjectHint | undefined): Data | undefined =>
  members.find((each) => hint && metadataOf(each).name === hint.name && isOfType({ gvk: gvkOfObject(each) }, hint));

/** The resource that a complaint is about. The API server names no id, and a webhook not even the object. */
export function culpritOf(evidence: Evidence, { id, item, object, text, deleting }: Complaint): Culprit | undefined {
  const { graph, run } = evidence;
  // What is deleted may be rendered no longer, so only its label tells whose it was.
  const doomed = deleting ? graph.source.resource(nodeIdOf(memberNamed(evidence, object) ?? {}) ?? "") : undefined;
  if (doomed) return { resource: doomed, member: undefined, name: code(doomed.path) };
  const named = id === undefined ? undefined : graph.source.resource(id);
  const isRead = text.startsWith("external ref ");
  const candidates = named
    ? [named]
    : [...run.outcomes.keys()].filter(
        (resource) =>
          (object ? isOfType(resource, object) : id === undefined) &&
          resource.external === isRead &&
          (item === undefined || resource.collection),
      );
  const pairs = candidates.flatMap((resource) => {
    const members = membersOf(evidence, resource);
    const meant = item === undefined ? members : members.slice(item, item + 1);
    const isSkipped = (run.outcomes.get(resource) as Partial<Halt>).state === "skipped" && !named;
    return isSkipped ? [] : (meant.length > 0 ? meant : [undefined]).map((member) => ({ resource, member }));
  });
  const labelled = evidence.members.filter((each) => metadataOf(each).name === object?.name).map(nodeIdOf);
  const [, namespace] = /^namespaces "([^"]*)" not found/.exec(text) ?? [];
  const lacking = pairs.filter(({ member }) => member && !member.observed);
  const exact = pairs.find(({ member }) => member && object?.name !== undefined && ownName(member) === object.name);
  if (deleting && !exact) return undefined;
  const found =
    exact ??
    pairs.find(({ resource }) => labelled.includes(resource.path)) ??
    lacking.find(({ member }) => namespace && metadataOf(member?.applied ?? {}).namespace === namespace) ??
    (named || object
      ? (pairs.find(({ member }) => object?.name && !member) ?? lacking[0] ?? pairs[0])
      : onlyOne(lacking.length > 0 ? lacking : pairs));
  return found && { ...found, name: found.member ? memberName(found.member) : code(found.resource.path) };
}

const onlyOne = <Pair extends { resource: GraphNode }>(pairs: readonly Pair[]): Pair | undefined =>
  pairs.every(({ resource }) => resource === pairs[0]?.resource) ? pairs[0] : undefined;
