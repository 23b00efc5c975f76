// What one part of an RGD may mean to the findings in another. A rule that reads more across parts must add it here.
import type { ManifestFile } from "../rgd/file";
import { referencesOf } from "../rgd/graph";
import type { Rgd, RgdResource } from "../rgd/model";
import type { TypedRgd } from "../rgd/typed";
import { asMapping, entriesOf, nodeAt, toPlain } from "../yaml/tree";
import { isStub } from "./structure/stub-resource";

export function resourceOutline(rgd: TypedRgd, resource: RgdResource): string {
  const { id, gvk, node, body, external, bySelector, iterators } = resource;
  const written = [
    nodeAt(node, "includeWhen"),
    nodeAt(node, "forEach"),
    nodeAt(body, "metadata", "name"),
    nodeAt(body, "metadata", "namespace"),
  ];
  const dimensions = iterators.map(({ name, field }) => [name, field?.scalar.value]);
  const named = [...new Set(referencesOf(rgd, resource).map(({ target }) => target))];
  const traits = [!resource.idNode, !body, external, bySelector, isStub(resource)];
  return JSON.stringify([id, gvk, traits, written.map(toPlain), dimensions, named]);
}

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
