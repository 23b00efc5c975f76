import { createHash } from "node:crypto";
import { Pending } from "../../cel/evaluation/pending";
import { memoized } from "../../text/memo";
import type { Path } from "../../yaml/tree";
import { canonical } from "../model/guards";
import { inclusionOf } from "../model/inclusion";
import { inputsOf, overlap } from "../model/input-reads";
import type { TypedRgd } from "../model/typed-rgd";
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

export function plannedObjects(rgd: TypedRgd, stored: Data): PlannedObject[] {
  const run = new Run(rgd, stored, { partial: true });
  const keys = new Map<GraphNode, string>();

  /** The same for an id that is renamed, and another once the object that it names is another. */
  const keyOf = (fields: readonly Field[]): string => {
    const expressions = fields.flatMap((field) => field.expressions);
    const spelt = expressions.map(({ parsed }) =>
      canonical(parsed.root).replace(
        /\$(\w+)\(/g,
        (name, id) => keys.get(rgd.source.resource(id) as GraphNode) ?? name,
      ),
    );
    // What is not known of a composition may follow from any of its code, and from any of the spec.
    const isUnknown = rgd.source.emitted && expressions.some(({ text }) => UNKNOWN_NAME.test(text));
    if (isUnknown) return digestOf([spelt, revisionOf(rgd), stored.spec]);
    return digestOf([spelt, inputsOf(rgd, fields).map((path) => valueAt(stored, path))]);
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
        ? { reason: why, key: keyOf([...inclusionOf(rgd).conditions(resource), ...dimensions]) }
        : undefined;
      return [{ resource, object, identity: digestOf([resource.gvk?.group, object.kind, namespace, name]), doubt }];
    });
    const external = resource.external && [
      resource.gvk,
      keyOf(resource.bodyFields),
      resource.body && skeletonOf(resource),
    ];
    keys.set(resource, digestOf(external || members.map(({ identity }) => identity)));
    return members;
  });
}

/** The same for two RGDs of a composition only if none of its code has changed. */
export const revisionOf = memoized(({ source }: TypedRgd) => ({
  digest: digestOf([...(source.scripts?.values() ?? [])]),
}));

/** An external reference as written, without its expressions. */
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
