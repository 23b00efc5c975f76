import type { Expr } from "../cel/ast";
import { UNKNOWN } from "../cel/types";
import { typeName } from "../kro/model/type-words";
import type { TypedGraph } from "../kro/model/typed-graph";
import { TypedRgd } from "../kro/model/typed-rgd";
import type { GraphNode } from "../kro/read/node";
import { BUILT_IN_TYPES, type Declaration } from "../kro/read/simpleschema/build";
import { MARKERS } from "../kro/read/simpleschema/markers";
import { gvkName } from "../kube/gvk";
import { emptyAt, type Range, touches } from "../text/range";
import { sourceRange } from "../yaml/offsets";
import { entriesOf, isText, type Text } from "../yaml/tree";
import { calleesOf } from "./calls";
import {
  defaultOf,
  describeFunctions,
  describeKind,
  describeOrigin,
  describeResource,
  describeSchema,
  heading,
  resourceType,
  schemaTypeName,
} from "./describe";
import { type Cel, celNameAt, declarationsIn } from "./embedded";
import { bullets, inlineCode, paragraphs, prose } from "./markdown";
import {
  bindingIn,
  describeIterator,
  describePresence,
  describeProperty,
  describeVariable,
  nodeOfSelect,
  propertyOfSelect,
  selectedType,
  variableType,
} from "./names";
import { type Located, locate } from "./slot";
import { describedAt, type IdeFile, resourceNamedAt, type Subject, siteAt, startsWith, subjectAt } from "./subject";

export interface Hover {
  readonly range: Range;
  readonly markdown: string;
}

const shown = (range: Range, markdown: string | undefined): Hover | undefined =>
  markdown ? { range, markdown } : undefined;

export function hover(file: IdeFile, offset: number): Hover | undefined {
  const subject = subjectAt(file, offset);
  if (!subject) return undefined;
  const located = locate(subject.node, offset);
  const { graph, definition } = subject;
  const { entry, node, path } = located;
  if (entry) return shown(entry.key, (graph && onOwnName(graph, located)) ?? onKey(subject, located));
  if (!isText(node)) return undefined;
  if (!graph) return path.length === 1 && path[0] === "kind" ? shown(node, describeOrigin(definition)) : undefined;
  const named = celNameAt(graph, offset);
  if (named) return shown(named.range, onCel(named.cel, named.node));
  const declared = graph instanceof TypedRgd ? inDeclaration(graph, node, offset) : undefined;
  return declared ?? shown(node, onValue(graph, located));
}

function onCel(cel: Cel, node: Expr): string | undefined {
  const { checked, scope } = cel;
  const type = checked.types.get(node);
  if (node.kind === "call") return describeFunctions(calleesOf(cel, node));
  if (node.kind === "select") {
    const inner = nodeOfSelect(cel, node);
    if (inner) return describeNode(scope.graph, inner);
    const property = propertyOfSelect(cel, node);
    if (!type || (type.kind === "unknown" && !property)) return undefined;
    const presence =
      property || selectedType(cel, node.operand).kind === "map" ? describePresence(cel, node) : undefined;
    return paragraphs(
      heading(node.field.text, typeName(type)),
      property ? describeProperty(property, presence) : presence,
    );
  }
  if (node.kind !== "ident" || !type) return undefined;
  if (!checked.free.includes(node)) return paragraphs(heading(node.name, typeName(type)), "A macro's variable.");
  const known =
    scope.variable(node.name) &&
    (scope.names().includes(node.name) || bindingIn(scope, node.name)?.kind === "resource");
  if (!known) return undefined;
  return paragraphs(heading(node.name, variableType(scope, node.name)), describeVariable(scope, node.name));
}

function onKey(subject: Subject, { path }: Located): string | undefined {
  // The key `template` is the RGD's own, though its value is the kind's.
  const { schema: owner, definition } = describedAt(subject, path.slice(0, -1));
  const name = String(path.at(-1));
  const schema = owner?.properties && Object.hasOwn(owner.properties, name) ? owner.properties[name] : undefined;
  if (!schema) return undefined;
  const required = Array.isArray(owner?.required) && owner.required.includes(name);
  return paragraphs(
    heading(name, schemaTypeName(schema)),
    describeSchema(schema, definition),
    required && "Required.",
    definition && describeOrigin(definition),
  );
}

/** A key that the author chose: a field, a custom type, a status field or an iterator. */
function onOwnName(outermost: TypedGraph, { path, node, entry }: Located): string | undefined {
  const name = String(path.at(-1));
  const { graph, resource } = siteAt(outermost, path);
  const declaration = declarationsIn(graph).find((each) => each.entry === entry);
  if (declaration && graph instanceof TypedRgd) return describeDeclaration(graph, declaration);
  const field = graph.source.fields.find(({ scalar }) => scalar.start === node.start);
  const type = (field && graph.valueOf(field)) ?? UNKNOWN;
  if (field && startsWith(path, "spec", "schema", "status")) {
    return paragraphs(heading(name, typeName(type)), "A status field, whose type kro infers.");
  }
  if (!resource?.iterators.some((iterator) => iterator.entry.key === entry?.key)) return undefined;
  const element = type.kind === "list" ? type.element : UNKNOWN;
  return paragraphs(heading(name, typeName(element)), describeIterator(resource, name));
}

function describeDeclaration(rgd: TypedRgd, declaration: Declaration): string {
  const { entry, schema, required } = declaration;
  const isType = rgd.simpleSchema.types.get(entry.name) === declaration;
  const fields = entriesOf(entry.value).map(({ name }) =>
    heading(name, schemaTypeName(schema.properties?.[name] ?? {})),
  );
  const optional = defaultOf(schema, undefined) === undefined ? "May be absent." : undefined;
  return paragraphs(
    heading(entry.name, schemaTypeName(schema)),
    describeSchema(schema),
    isType ? "A custom type." : required ? "Required." : optional,
    bullets(fields),
  );
}

function inDeclaration(rgd: TypedRgd, scalar: Text, offset: number): Hover | undefined {
  const { declarations, types } = rgd.simpleSchema;
  const syntax = [...declarations.values()].find(({ entry }) => entry.value === scalar)?.syntax;
  const isHere = (word: Range) => touches(sourceRange(scalar, word), emptyAt(offset));
  const marker = syntax?.markers.find(({ key }) => isHere(key))?.key;
  const doc = marker && MARKERS.get(marker.text)?.doc;
  if (marker && doc) return shown(sourceRange(scalar, marker), paragraphs(inlineCode(marker.text), prose(doc)));
  const name = syntax?.type?.name;
  const custom = name && isHere(name) && !BUILT_IN_TYPES.has(name.text) ? types.get(name.text) : undefined;
  return name && custom && shown(sourceRange(scalar, name), describeDeclaration(rgd, custom));
}

const describeNode = (graph: TypedGraph, node: GraphNode): string =>
  paragraphs(heading(node.id, resourceType(node)), describeResource(graph, node));

function onValue(outermost: TypedGraph, { node, path }: Located): string | undefined {
  const site = siteAt(outermost, path);
  const { graph } = site;
  if (site.resource?.idNode === node) return describeNode(graph, site.resource);
  const resource = resourceNamedAt(site);
  if (!resource?.gvk) return undefined;
  const definition = graph.definitionOf(resource);
  return paragraphs(
    inlineCode(gvkName(resource.gvk)),
    definition && describeSchema(definition.schema, definition),
    definition?.namespaced !== undefined && (definition.namespaced ? "Namespaced." : "Cluster-scoped."),
    describeKind(graph, resource),
  );
}
