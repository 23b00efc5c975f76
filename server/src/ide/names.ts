import { type Expr, type Select, selectionPath, ungroup } from "../cel/ast";
import { propertyName } from "../cel/property-names";
import { type Type, UNKNOWN } from "../cel/types";
import { type Binding, bindingOf } from "../kro/model/scope";
import { typeName } from "../kro/model/type-words";
import type { GraphNode } from "../kro/read/node";
import { Rgd } from "../kro/read/rgd";
import type { KindDefinition } from "../kube/schema/catalog";
import { SchemaStruct } from "../kube/schema/cel-types";
import type { Schema } from "../kube/schema/schema";
import { type Node, nodeAt } from "../yaml/tree";
import { defaultOf, describeOrigin, describeResource, describeSchema, resourceType } from "./describe";
import type { Cel, CelScope } from "./embedded";
import { inlineCode, paragraphs } from "./markdown";

export const bindingIn = ({ graph, field }: CelScope, name: string): Binding | undefined =>
  field && bindingOf(name, field, graph);

export function variableType(scope: CelScope, name: string): string {
  const binding = bindingIn(scope, name);
  if (binding?.kind === "resource") return resourceType(binding.resource);
  if (binding?.kind === "each") return binding.resource.gvk?.kind ?? "object";
  if (binding?.kind === "schema")
    return (scope.graph.source instanceof Rgd && scope.graph.source.gvk?.kind) || "object";
  return typeName(scope.variable(name) ?? UNKNOWN);
}

export function describeVariable(scope: CelScope, name: string): string {
  const binding = bindingIn(scope, name);
  switch (binding?.kind) {
    case "resource":
      return describeResource(scope.graph, binding.resource);
    case "schema":
      return "The instance: its `spec` and its `metadata`.";
    case "runtime":
      return "Builds and reads status conditions.";
    case "each":
      return `One member of the collection ${inlineCode(binding.resource.id)}.`;
    case "iterator":
      return describeIterator(binding.resource, name);
    default:
      return name === "self" ? "The field's value." : "The field's value before an update.";
  }
}

export function describeIterator({ id, iterators }: GraphNode, name: string): string {
  const list = iterators.find((iterator) => iterator.name === name)?.field?.whole?.text.trim();
  return `An iterator of ${inlineCode(id)}${list ? `, over ${inlineCode(list)}` : ""}.`;
}

/** The type whose fields `operand.` selects. */
export function selectedType({ checked }: Cel, operand: Expr): Type {
  const type = checked.types.get(operand) ?? UNKNOWN;
  return type.kind === "optional" ? type.value : type;
}

export interface Property {
  readonly name: string;
  readonly schema: Schema;
  readonly owner: SchemaStruct;
  /** Absent for a field of the RGD's own instance. */
  readonly definition: KindDefinition | undefined;
  /** The resource whose value it is part of. */
  readonly resource: GraphNode | undefined;
  /** The fields on the way to it, from its object. */
  readonly above: readonly string[];
}

/** The node of a nested graph that `owner.name` reads. */
export function innerNode({ graph }: CelScope, owner: Type, name: string): GraphNode | undefined {
  const isNested = owner.kind === "struct" && !(owner instanceof SchemaStruct);
  return isNested ? graph.source.resource(`${owner.name}.${name}`) : undefined;
}

export const nodeOfSelect = (cel: Cel, { operand, field }: Select): GraphNode | undefined =>
  innerNode(cel.scope, selectedType(cel, operand), field.text);

/** Follows a path through nested graphs, to a node and the steps that are left. */
function within(node: GraphNode | undefined, path: readonly string[]): [GraphNode | undefined, readonly string[]] {
  const child = node?.children.find(({ id }) => id === path[0]);
  return child ? within(child, path.slice(1)) : [node, path];
}

export function propertyIn(scope: CelScope, owner: Type, field: string): Property | undefined {
  const schema = owner instanceof SchemaStruct ? owner.property(field) : undefined;
  if (!schema || !(owner instanceof SchemaStruct)) return undefined;
  // A struct is named for the path from its variable, however the expression came by it.
  const [root = "", ...path] = owner.name.replaceAll("[]", "").split(".");
  const [resource, above] = within(root === "each" ? scope.field?.resource : scope.graph.source.resource(root), path);
  const definition = resource && scope.graph.definitionOf(resource);
  return { name: propertyName(field), schema, owner, definition, resource, above };
}

export const propertyOfSelect = (cel: Cel, { operand, field }: Select): Property | undefined =>
  propertyIn(cel.scope, selectedType(cel, operand), field.text);

/** What a resource's template says at the place that a chain such as `settings.data` reads. */
export function templateAt({ scope, checked }: Cel, chain: Expr): Node | undefined {
  const [root = "", ...path] = selectionPath(chain) ?? [];
  const isFree = checked.free.some(({ name, start }) => name === root && start === chain.start);
  const binding = isFree ? bindingIn(scope, root) : undefined;
  if (binding?.kind !== "each" && binding?.kind !== "resource") return undefined;
  const [resource, rest] = within(binding.resource, path);
  if (!resource || (resource.collection && binding.kind !== "each")) return undefined;
  return rest.length > 0 ? nodeAt(resource.body, ...rest.map(propertyName)) : resource.body;
}

export function describeProperty({ schema, owner, definition, resource }: Property, presence?: string): string {
  if (resource?.role === "def") return paragraphs(presence, `Defined in ${inlineCode(resource.path)}.`);
  const own = /^(schema\.spec|self)\b/.test(owner.name) ? "Declared in this RGD's schema." : undefined;
  return paragraphs(describeSchema(schema, definition), presence, definition ? describeOrigin(definition) : own);
}

// The API server sets these on every object, though no schema requires them.
const EVER_PRESENT = /^(apiVersion|kind|metadata(\.(name|uid|resourceVersion|creationTimestamp))?)$/;

function isCertain(cel: Cel, select: Select): boolean {
  const written = templateAt(cel, select);
  if (written && !written.source.slice(written.start, written.end).match(/^\S*\$\{.*(omit\(|[.[]\?)/s)) return true;
  const property = propertyOfSelect(cel, select);
  if (!property) return nodeOfSelect(cel, select)?.includeWhen.length === 0;
  const { name, schema, owner, definition, above } = property;
  const path = [...above, name].join(".");
  if (EVER_PRESENT.test(path) || (owner.name === "schema" && name === "spec")) return true;
  if (path === "metadata.namespace") return definition?.namespaced ?? true;
  const { required } = owner.schema;
  return (Array.isArray(required) && required.includes(name)) || defaultOf(schema, definition) !== undefined;
}

/** Whether the value of `a.b.c` may be absent, be it for want of `c` or of `b`. */
export function describePresence(cel: Cel, select: Select): string {
  for (let step: Expr = select; step.kind === "select"; step = ungroup(step.operand)) {
    if (isCertain(cel, step)) continue;
    return step === select ? "May be absent." : `May be absent, because ${inlineCode(step.field.text)} may be.`;
  }
  return "Always present.";
}
