import { type Expr, type Select, selectionPath, ungroup } from "../cel/ast";
import { propertyName } from "../cel/property-names";
import { type Type, UNKNOWN } from "../cel/types";
import { type Binding, bindingOf } from "../kro/model/scope";
import { typeName } from "../kro/model/type-words";
import type { GraphNode } from "../kro/read/node";
import type { KindDefinition } from "../kube/schema/catalog";
import { SchemaStruct } from "../kube/schema/cel-types";
import type { Schema } from "../kube/schema/schema";
import { type Node, nodeAt } from "../yaml/tree";
import { defaultOf, describeOrigin, describeResource, describeSchema, resourceType } from "./describe";
import type { Cel, CelScope } from "./embedded";
import { inlineCode, paragraphs } from "./markdown";

export const bindingIn = ({ rgd, field }: CelScope, name: string): Binding | undefined =>
  field && bindingOf(name, field, rgd);

export function variableType(scope: CelScope, name: string): string {
  const binding = bindingIn(scope, name);
  if (binding?.kind === "resource") return resourceType(binding.resource);
  if (binding?.kind === "each") return binding.resource.gvk?.kind ?? "object";
  if (binding?.kind === "schema") return scope.rgd.source.gvk?.kind ?? "object";
  return typeName(scope.variable(name) ?? UNKNOWN);
}

export function describeVariable(scope: CelScope, name: string): string {
  const binding = bindingIn(scope, name);
  switch (binding?.kind) {
    case "resource":
      return describeResource(scope.rgd, binding.resource);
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
}

export function propertyIn(scope: CelScope, owner: Type, field: string): Property | undefined {
  const schema = owner instanceof SchemaStruct ? owner.property(field) : undefined;
  if (!schema || !(owner instanceof SchemaStruct)) return undefined;
  // A struct is named for the path from its variable, however the expression came by it.
  const root = /^[^.[]*/.exec(owner.name)?.[0] ?? "";
  const resource = root === "each" ? scope.field?.resource : scope.rgd.source.resource(root);
  return { name: propertyName(field), schema, owner, definition: resource && scope.rgd.definitionOf(resource) };
}

export const propertyOfSelect = (cel: Cel, { operand, field }: Select): Property | undefined =>
  propertyIn(cel.scope, selectedType(cel, operand), field.text);

/** What a resource's template says at the place that a chain such as `settings.data` reads. */
export function templateAt({ scope, checked }: Cel, chain: Expr): Node | undefined {
  const [root = "", ...path] = selectionPath(chain) ?? [];
  const isFree = checked.free.some(({ name, start }) => name === root && start === chain.start);
  const binding = isFree ? bindingIn(scope, root) : undefined;
  if (binding?.kind !== "each" && (binding?.kind !== "resource" || binding.resource.collection)) return undefined;
  const { body } = binding.resource;
  return path.length > 0 ? nodeAt(body, ...path.map(propertyName)) : body;
}

export function describeProperty({ schema, owner, definition }: Property, presence?: string): string {
  const own = /^(schema\.spec|self)\b/.test(owner.name) ? "Declared in this RGD's schema." : undefined;
  return paragraphs(describeSchema(schema, definition), presence, definition ? describeOrigin(definition) : own);
}

// The API server sets these on every object, though no schema requires them.
const EVER_PRESENT = /^[^.]+\.(apiVersion|kind|metadata(\.(name|uid|resourceVersion|creationTimestamp))?)$/;

function isCertain(cel: Cel, select: Select): boolean {
  const written = templateAt(cel, select);
  if (written && !written.source.slice(written.start, written.end).match(/^\S*\$\{.*(omit\(|[.[]\?)/s)) return true;
  const property = propertyOfSelect(cel, select);
  if (!property) return false;
  const { name, schema, owner, definition } = property;
  const path = `${owner.name}.${name}`;
  if (EVER_PRESENT.test(path) || path === "schema.spec") return true;
  if (/^[^.]+\.metadata\.namespace$/.test(path)) return definition?.namespaced ?? true;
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
