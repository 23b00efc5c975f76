// What one part of an RGD may mean to the findings in another. A rule that reads more across parts must add it here.

import type { ManifestFile } from "../rgd/file";
import { referencesOf, withDependencies } from "../rgd/graph";
import { inclusionOf } from "../rgd/inclusion";
import type { Rgd, RgdResource } from "../rgd/model";
import type { TypedRgd } from "../rgd/typed";
import { asMapping, entriesOf, nodeAt, toPlain } from "../yaml/tree";
import { isStub } from "./structure/stub-resource";

export interface ResourceOutline {
  /** Its id, kind and conditions, which any other part may depend on. */
  readonly standing: string;
  /** The name of its object. */
  readonly identity: string;
  /** The ids that it waits for. */
  readonly named: readonly string[];
}

export function resourceOutline(rgd: TypedRgd, resource: RgdResource): ResourceOutline {
  const { id, gvk, node, body, external, bySelector, iterators } = resource;
  const written = [nodeAt(node, "includeWhen"), nodeAt(node, "forEach")].map(toPlain);
  const dimensions = iterators.map(({ name, field }) => [name, field?.scalar.value]);
  const traits = [!resource.idNode, !body, external, bySelector, isStub(resource)];
  return {
    standing: JSON.stringify([id, gvk, traits, written, dimensions]),
    identity: JSON.stringify(["name", "namespace"].map((key) => toPlain(nodeAt(body, "metadata", key)))),
    named: [...new Set(referencesOf(rgd, resource).map(({ target }) => target))],
  };
}

/** Whether an edit of a resource may give another a finding, beyond those of the rules that read identities. */
export function reachesOthers(
  rgd: TypedRgd,
  resource: RgdResource,
  before: ResourceOutline,
  now: ResourceOutline,
): boolean {
  if (before.standing !== now.standing) return true;
  const [lost, gained] = [without(before.named, now.named), without(now.named, before.named)];
  const resourcesOf = (ids: readonly string[]) => ids.flatMap((id) => rgd.source.resource(id) ?? []);
  // With a resource, it inherits that one's conditions and passes them on.
  if (resourcesOf([...lost, ...gained]).some((target) => inclusionOf(rgd).conditions(target).length > 0)) return true;
  return withDependencies(rgd, resourcesOf(gained)).has(resource);
}

const without = (ids: readonly string[], others: readonly string[]): string[] =>
  ids.filter((id) => !others.includes(id));

/** Each field of the spec matters only to the resources that read it. */
export const specOutlines = ({ schema }: Rgd): Map<string, string> =>
  new Map(entriesOf(nodeAt(schema, "spec")).map(({ name, value }) => [name, JSON.stringify(toPlain(value))]));

/** What matters to every resource: the rest of each schema but its status, and other objects, which may be CRDs. */
export function fileOutline({ rgds, others }: ManifestFile): string {
  const schemas = rgds.map(({ schema, rendered, resources }) => [
    schema &&
      entriesOf(schema).map(({ name, value }) => {
        const isApart = name === "status" || (name === "spec" && asMapping(value));
        return isApart ? name : [name, toPlain(value)];
      }),
    rendered,
    resources.length,
  ]);
  return JSON.stringify([schemas, others.map(({ source, start, end }) => source.slice(start, end))]);
}
