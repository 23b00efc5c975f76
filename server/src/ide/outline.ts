import type { SourceGraph } from "../kro/read/graph";
import type { GraphNode } from "../kro/read/node";
import { Rgd } from "../kro/read/rgd";
import { type Range, span } from "../text/range";
import { type Entry, entriesOf, entryAt, isText, type Node, nodeAt, textAt } from "../yaml/tree";
import { resourceType } from "./describe";

export interface Heading {
  readonly name: string;
  readonly kind: "rgd" | "section" | "field" | "type" | "resource" | "iterator";
  readonly detail?: string;
  readonly range: Range;
  /** The name itself, within `range`. */
  readonly selection: Range;
  readonly children: readonly Heading[];
}

/** It needs no schemas, so that a whole workspace can be searched. */
export function outlineOf(source: SourceGraph): Heading {
  if (source instanceof Rgd) return rgdOutline(source);
  const { node, title, resources } = source;
  const outermost = resources.filter(({ parent }) => !parent);
  return {
    name: title.name.trim() || "Graph",
    kind: "rgd",
    detail: "Graph",
    ...extent(node, nodeAt(node, "metadata", "name")),
    children: section(entryAt(node, "spec", "nodes"), () => outermost.flatMap(resourceHeading)),
  };
}

const section = (entry: Entry | undefined, children: (value: Node) => Heading[]): Heading[] =>
  entry ? [{ ...headingOf(entry, "section"), children: children(entry.value) }] : [];

function rgdOutline({ node, schema, gvk, resources }: Rgd): Heading {
  const name = textAt(node, "metadata", "name")?.value;
  return {
    name: textAt(schema, "kind")?.value.trim() || name?.trim() || "ResourceGraphDefinition",
    kind: "rgd",
    detail: gvk && `${gvk.group}/${gvk.version}`,
    ...extent(node, nodeAt(schema, "kind")),
    children: [
      ...section(entryAt(schema, "spec"), (value) => fields(value, "field")),
      ...section(entryAt(schema, "types"), (value) => fields(value, "type")),
      ...section(entryAt(schema, "status"), (value) => fields(value, "field")),
      ...section(entryAt(node, "spec", "resources"), () => resources.flatMap(resourceHeading)),
    ],
  };
}

/** A name that came through an alias lies outside the range, and cannot be its selection. */
function extent({ start, end, source }: Range & { source: string }, name: Range | undefined) {
  const range = { start, end: start + source.slice(start, end).trimEnd().length };
  const inside = name && name.start >= start && name.end <= range.end;
  return { range, selection: inside ? span(name) : { start, end: start } };
}

function headingOf({ name, key, value, written }: Entry, kind: Heading["kind"]): Heading {
  const whole = { start: key.start, end: Math.max(key.end, written.end), source: key.source };
  const detail = isText(value)
    ? value.value
        .replace(/\s+\|\s.*/s, "")
        .replace(/\s+/g, " ")
        .slice(0, 60)
    : undefined;
  return { name: name.trim() || '""', kind, detail, ...extent(whole, key), children: [] };
}

/** What an alias or a merge brings in is listed where it is written. */
const fields = (node: Node, kind: "field" | "type"): Heading[] =>
  entriesOf(node)
    .filter(({ key }) => key.parent === node)
    .map((entry) => ({
      ...headingOf(entry, kind),
      children: entry.value.parent === node ? fields(entry.value, "field") : [],
    }));

function resourceHeading(resource: GraphNode): Heading[] {
  const { id, idNode, node, role, iterators } = resource;
  if (!id.trim()) return [];
  const children = [
    ...iterators.map(({ entry }) => headingOf(entry, "iterator")),
    ...resource.children.flatMap(resourceHeading),
  ];
  const detail = resourceType(resource) + (role === "ref" ? ", external" : role === "patch" ? ", patch" : "");
  return [{ name: id, kind: "resource", detail, ...extent(node, idNode), children }];
}

/** The kinds, custom types and resources whose names hold the query's letters in order. */
export function searchOutline(root: Heading, query: string): Heading[] {
  const letters = [...query.toLowerCase().replaceAll(" ", "")];
  const matches = ({ name }: Heading) => {
    let at = 0;
    return letters.every((letter) => {
      at = name.toLowerCase().indexOf(letter, at) + 1;
      return at > 0;
    });
  };
  const membersOf = ({ children }: Heading): Heading[] =>
    children.filter(({ kind }) => kind === "type" || kind === "resource").flatMap((each) => [each, ...membersOf(each)]);
  return [root, ...root.children.flatMap(membersOf)].filter(matches);
}
