import { createHash } from "node:crypto";
import { Pending } from "../../cel/evaluation/pending";
import { type Gvk, gvkOf } from "../../kube/gvk";
import { memoized } from "../../text/memo";
import type { Path } from "../../yaml/tree";
import { canonical } from "../model/guards";
import { inclusionOf } from "../model/inclusion";
import { inputsOf, overlap } from "../model/input-reads";
import type { TypedGraph } from "../model/typed-graph";
import { UNKNOWN_NAME } from "../read/emitted";
import type { Field, GraphNode } from "../read/node";
import type { Data } from "../render/data";
import { asData, exactValue, holdsPending, isData, mapValues, metadataOf, valueAt } from "../render/data";
import { Halt } from "../render/halt";
import { Run } from "../render/run";

/** An object that an instance renders. Two pending values in it are equal only if they surely give the same. */
export interface PlannedObject {
  readonly resource: GraphNode;
  readonly object: Data;
  readonly identity: string;
  /** For one that may not exist, or not under this name: why, and a text that is equal for an equal doubt. */
  readonly doubt?: { readonly reason: string; readonly key: string };
}

/** A pending value with what it is made from. */
export class Traced extends Pending {
  constructor(
    { holes, pieces, isSet }: Pending,
    readonly key: string,
  ) {
    super(holes, pieces, isSet);
  }
}

export function plannedObjects(graph: TypedGraph, stored: Data): PlannedObject[] {
  const run = new Run(graph, stored, { partial: true });
  const keys = new Map<GraphNode, string>();

  const keyOfNode = (node: GraphNode | undefined): string | undefined =>
    node?.role === "graph" ? digestOf(node.children.map(keyOfNode)) : node && keys.get(node);

  /** The same for an id that is renamed, and another once the object that it names is another. */
  const keyOf = (fields: readonly Field[]): string => {
    const expressions = fields.flatMap((field) => field.expressions);
    const spelt = expressions.map(({ parsed, field }) =>
      canonical(parsed.root).replace(
        /\$(\w+)\(/g,
        (name, id) => keyOfNode(graph.source.scopeOf(field.resource).lookup(id)) ?? name,
      ),
    );
    // What is not known of a composition may follow from any of its code, and from any of the spec.
    const isUnknown = graph.source.emitted && expressions.some(({ text }) => UNKNOWN_NAME.test(text));
    if (isUnknown) return digestOf([spelt, revisionOf(graph), stored.spec]);
    return digestOf([spelt, inputsOf(graph, fields).map((path) => valueAt(stored, path))]);
  };

  const traced = (resource: GraphNode, value: unknown, path: Path): unknown => {
    if (value instanceof Pending)
      return new Traced(value, keyOf(resource.bodyFields.filter((field) => overlap(field.path, path))));
    if (Array.isArray(value)) return value.map((item, at) => traced(resource, item, [...path, at]));
    return isData(value) ? mapValues(value, (member, key) => traced(resource, member, [...path, key])) : value;
  };

  return [...run.outcomes].flatMap(([resource, outcome]) => {
    const reason = run.undecided.get(resource);
    const dimensions = resource.iterators.flatMap(({ field }) => field ?? []);
    const members = (outcome instanceof Halt ? [] : outcome.members).flatMap(({ applied }): PlannedObject[] => {
      if (!applied) return [];
      const object = holdsPending(applied) ? asData(traced(resource, applied, [])) : applied;
      const { name, namespace } = metadataOf(object);
      const why = reason ?? (holdsPending([name, namespace]) ? "Its name is not known yet." : undefined);
      const doubt = why
        ? { reason: why, key: keyOf([...inclusionOf(graph).conditions(resource), ...dimensions]) }
        : undefined;
      // Each patch owns its fields apart from any other.
      const owner = resource.role === "patch" && resource.path;
      const { group } = gvkOfPlanned({ resource, object });
      return [{ resource, object, identity: digestOf([group, object.kind, namespace, name, owner]), doubt }];
    });
    const isKindless = resource.computed && !resource.external && reason !== undefined && members.length === 0;
    const isOpaque = resource.external || resource.role === "def" || isKindless;
    const key = digestOf(
      isOpaque
        ? [resource.gvk, keyOf([...resource.bodyFields, ...dimensions]), resource.body && skeletonOf(resource)]
        : members.map(({ identity }) => identity),
    );
    keys.set(resource, key);
    if (!isKindless) return members;
    const object = { kind: "(unknown kind)", metadata: { name: "(unknown name)" } };
    return [{ resource, object, identity: resource.path, doubt: { reason, key } }];
  });
}

export const gvkOfPlanned = ({ resource, object }: Pick<PlannedObject, "resource" | "object">): Gvk =>
  resource.gvk ?? gvkOf(String(object.apiVersion), String(object.kind));

/** The same for two RGDs of a composition only if none of its code has changed. */
export const revisionOf = memoized(({ source }: TypedGraph) => ({
  digest: digestOf([...(source.scripts?.values() ?? [])]),
}));

/** A node's body as written, without its expressions. */
const skeletonOf = ({ body, bodyFields }: GraphNode): unknown =>
  exactValue(body, (scalar) => {
    const { expressions = [] } = bodyFields.find((field) => field.scalar === scalar) ?? {};
    return expressions.reduce((text, { written }) => text.replace(written, "${}"), String(scalar.value));
  });

const digestOf = (value: unknown): string =>
  createHash("sha1")
    .update(
      JSON.stringify(value, (_, each) =>
        each instanceof Traced ? [each.key, each.pieces] : typeof each === "bigint" ? String(each) : each,
      ),
    )
    .digest("hex");
