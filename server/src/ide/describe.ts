import { basename } from "node:path";
import type { Declaration } from "../cel/environment";
import { topologyOf } from "../kro/model/topology";
import { typeName } from "../kro/model/type-words";
import type { TypedGraph } from "../kro/model/typed-graph";
import type { GraphNode } from "../kro/read/node";
import type { Resource, Topology } from "../kro/topology/model";
import { byId } from "../kro/topology/order";
import { gvkName } from "../kube/gvk";
import type { KindDefinition } from "../kube/schema/catalog";
import { celType } from "../kube/schema/cel-types";
import type { Schema } from "../kube/schema/schema";
import { signaturesOf, signatureText } from "./calls";
import { bullets, inlineCode, paragraphs, prose } from "./markdown";

export function schemaTypeName(schema: Schema): string {
  if (schema["x-kubernetes-int-or-string"] || schema.format === "int-or-string") return "integer or string";
  const type = celType(schema, "");
  return type ? typeName(type) : "any";
}

export const heading = (name: string, type: string): string => inlineCode(`${name}: ${type}`);

/** Kubernetes publishes Go's zero values as the defaults of its own kinds, though it sets no such thing. */
export function defaultOf(schema: Schema, definition: KindDefinition | undefined): string | undefined {
  const text = JSON.stringify(schema.default);
  const builtIn = definition && !("path" in definition.origin) && /^[^.]*$|\.k8s\.io$/.test(definition.gvk.group);
  return builtIn && ['""', "0", "{}", "false"].includes(text) ? undefined : text;
}

const LIMITS = ["minimum", "maximum", "minLength", "maxLength", "minItems", "maxItems", "pattern"] as const;
const MOST_LISTED = 20;

function codeList(items: readonly string[]): string {
  const rest = items.length > MOST_LISTED ? ` and ${items.length - MOST_LISTED} more` : "";
  return items.slice(0, MOST_LISTED).map(inlineCode).join(", ") + rest;
}

/** The description, the default and the constraints. */
export function describeSchema(schema: Schema, definition?: KindDefinition): string {
  const initial = defaultOf(schema, definition);
  const limits = LIMITS.flatMap((limit) => (schema[limit] === undefined ? [] : `${limit}=${schema[limit]}`));
  // A CRD on disk may be malformed.
  const values = Array.isArray(schema.enum) ? schema.enum.map(String) : [];
  return paragraphs(
    typeof schema.description === "string" && prose(schema.description),
    initial && `Default: ${inlineCode(initial)}`,
    values.length > 0 && `One of: ${codeList(values)}`,
    limits.length > 0 && `Limits: ${codeList(limits)}`,
  );
}

export function describeOrigin({ gvk, origin }: KindDefinition): string {
  const kind = `Schema of ${inlineCode(gvkName(gvk))}, from`;
  if ("path" in origin) return `${kind} the ${origin.source.toUpperCase()} in ${inlineCode(basename(origin.path))}.`;
  if (origin.source === "catalog") return `${kind} the catalogue ${inlineCode(origin.name)}.`;
  return `${kind} ${origin.source === "bundled" ? `the bundled ${origin.name}` : `the cluster ${inlineCode(origin.name)}`}.`;
}

export function describeKind(graph: TypedGraph, resource: GraphNode): string | undefined {
  const definition = graph.definitionOf(resource);
  if (definition) return describeOrigin(definition);
  if (resource.computed) return "An expression gives its kind, so its fields are not checked.";
  return resource.gvk && `No schema is known for ${inlineCode(gvkName(resource.gvk))}, so its fields are not checked.`;
}

const targetsOf = ({ references }: Resource): string[] => [...new Set(references.map(({ target }) => target))];

/** All that a resource waits for, the nearest first. */
function ancestorsOf(topology: Topology, resource: Resource): Resource[] {
  const ids = byId(topology);
  const reached = new Set([resource]);
  for (const each of reached) for (const id of targetsOf(each)) reached.add(ids.get(id) ?? resource);
  return [...reached].slice(1);
}

export function resourceType({ gvk, collection, role }: GraphNode): string {
  return (collection ? "[]" : "") + (gvk?.kind ?? (role === "def" || role === "graph" ? role : "object"));
}

const ROLES: Partial<Record<GraphNode["role"], string>> = {
  ref: "An external reference: kro reads it and does not manage it.",
  def: "Data for other nodes to read. kro sends it nowhere.",
  patch: "A patch: kro sets these fields on an object that it does not own. No node can read it.",
  graph: "A nested graph, whose nodes are read through this id.",
};

export function describeResource(graph: TypedGraph, written: GraphNode): string {
  const topology = topologyOf(graph);
  const resource = topology.resources[graph.source.resources.indexOf(written)];
  if (!resource) return "";
  const readers = topology.resources.filter((other) => targetsOf(other).includes(resource.id)).map(({ id }) => id);
  const conditions = [resource, ...ancestorsOf(topology, resource)].flatMap((owner) =>
    owner.conditions.map(
      ({ text }) => inlineCode(text) + (owner === resource ? "" : `, through ${inlineCode(owner.id)}`),
    ),
  );
  return paragraphs(
    ROLES[written.role],
    targetsOf(resource).length > 0
      ? `Depends on ${codeList(targetsOf(resource))}.`
      : `Depends on no other ${written.grammar.words.node}.`,
    readers.length > 0 && `Needed by ${codeList(readers)}.`,
    conditions.length > 0 ? `Included only when:\n${bullets(conditions)}` : "Always included.",
    describeKind(graph, written),
  );
}

export function describeFunctions(declarations: readonly Declaration[]): string {
  const signatures = declarations.flatMap(signaturesOf);
  const docs = [...new Set(signatures.map(({ doc }) => doc))];
  return paragraphs(
    ...docs.flatMap((doc) => [
      signatures
        .filter((signature) => signature.doc === doc)
        .map((signature) => inlineCode(signatureText(signature)))
        .join("  \n"),
      prose(doc),
    ]),
  );
}
