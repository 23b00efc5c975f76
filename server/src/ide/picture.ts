import { UNKNOWN_NAME } from "../kro/read/emitted";
import type { Resource, Topology } from "../kro/topology/model";
import { creationOrder } from "../kro/topology/order";
import type { ManifestAnalysis } from "../rules/engine/analyze";
import type { TypedEmitted } from "../rules/engine/analyze-composition";
import type { Finding, Place, Severity } from "../text/finding";
import { contains, type Range, touches } from "../text/range";

export interface PictureNode {
  readonly id: string;
  readonly kind: string | undefined;
  readonly role: Resource["role"];
  readonly collection: boolean;
  /** Some of what a composition makes of it could not be worked out. */
  readonly partlyUnknown?: boolean;
  readonly conditions: readonly string[];
  readonly errors: readonly string[];
  readonly warnings: readonly string[];
  /** The nodes that it waits for, by index. */
  readonly needs: readonly number[];
  /** The index of the node that holds it, if it is part of a nested graph. */
  readonly parent?: number;
  readonly place: Place;
  /** All that is written of it. In a composition, that is only its `place`. */
  readonly extent: Place;
}

/** A graph as it is drawn, with its nodes in the order of creation. */
export interface Picture {
  readonly name: string;
  readonly nodes: readonly PictureNode[];
  /** What a composition's graph may lack, in sentences. */
  readonly gaps?: readonly string[];
}

interface Analysed {
  readonly path: string;
  readonly graphs: readonly Topology[];
  readonly findings: readonly Finding[];
  readonly manifests?: ManifestAnalysis;
  readonly emitted?: readonly TypedEmitted[];
}

export function picturesOf({ path, graphs, findings, manifests, emitted }: Analysed): Picture[] {
  const { rgds = [], map, graphs: composed } = emitted?.find((each) => each.path === path) ?? {};
  return graphs.map((graph, at) => {
    const order = creationOrder(graph);
    const indexes = new Map(order.map(({ id }, index) => [id, index] as const).toReversed());
    const written = manifests?.models[at]?.source.resources;
    const source = rgds[composed?.indexOf(graph) ?? -1]?.source;
    const nodes = order.map((resource): PictureNode => {
      const { id, parent, kind, role, collection, conditions, references, place } = resource;
      const extent = written?.[graph.resources.indexOf(resource)]?.node;
      const made = source?.resource(id);
      const parts = (made && map?.leavesIn(made.node)) ?? [];
      const own = findings.filter(({ range }) =>
        extent ? contains(extent, range) : marks(resource, parts, path, range),
      );
      const messages = (wanted: Severity) =>
        own.flatMap(({ severity, message }) => (severity === wanted ? message : []));
      return {
        id,
        kind: kind?.gvk.kind,
        role,
        collection,
        ...(made?.expressions.some(({ text }) => UNKNOWN_NAME.test(text)) && { partlyUnknown: true }),
        conditions: conditions.map(({ text }) => text.replace(/\s+/g, " ")),
        errors: messages("error"),
        warnings: messages("warning"),
        needs: [...new Set(references.flatMap(({ target }) => indexes.get(target) ?? []))],
        ...(parent !== undefined && { parent: indexes.get(parent) }),
        place,
        // A block scalar ends with its line break, which would reach into the next resource's line.
        extent: extent ? { range: { start: extent.start, end: extent.end - 1 } } : place,
      };
    });
    return { name: graph.name, nodes, ...(source?.gaps.length && { gaps: source.gaps }) };
  });
}

/** A composition's resource is no one stretch of text, so a finding is its own when it touches a part of it. */
function marks(
  { place, kind, references, conditions, labels }: Resource,
  values: readonly Place[],
  path: string,
  range: Range,
): boolean {
  const labelParts = labels.flatMap(({ keys, copies }) => [...keys, ...copies]);
  const parts = [{ place }, ...(kind ? [kind.apiVersion, kind.kind] : []), ...references, ...conditions, ...labelParts];
  const places = [...parts.map((part) => part.place), ...values];
  return places.some((each) => (each.path ?? path) === path && touches(each.range, range));
}

/** What sets a node apart from an ordinary resource, in words. */
export const traitsOf = ({ role, collection, partlyUnknown }: PictureNode): string[] => [
  ...(role === "owned" ? [] : [role]),
  ...(collection ? ["collection"] : []),
  ...(partlyUnknown ? ["partly unknown"] : []),
];
