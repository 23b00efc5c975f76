import type { Field } from "../read/expression";
import type { GraphNode, Rgd } from "../read/model";
import type { Release } from "../releases";

/** What a root name in an expression stands for. */
export type Binding =
  | { readonly kind: "schema" | "runtime" }
  | { readonly kind: "resource" | "each"; readonly resource: GraphNode }
  | { readonly kind: "iterator"; readonly resource: GraphNode; readonly name: string };

export const isCondition = (field: Field, release: Release): boolean =>
  release.customConditions && field.position === "status" && field.path[0] === "conditions";

/** What the name means anywhere in the field's resource or RGD, whether or not the field may use it. */
export function bindingOf(name: string, field: Field, rgd: Rgd): Binding | undefined {
  const { resource } = field;
  const named = rgd.resource(name);
  if (resource?.iterators.some((iterator) => iterator.name === name) && !(named && field.position !== "template")) {
    return { kind: "iterator", resource, name };
  }
  if (name === "schema") return { kind: name };
  if (named) return { kind: "resource", resource: resource?.id === name ? resource : named };
  if (name === "runtime") return { kind: name };
  return name === "each" && resource ? { kind: name, resource } : undefined;
}

/** A resource that names itself in its own template is in scope, and is refused as a cycle. */
export function inScope(binding: Binding, field: Field, release: Release): boolean {
  const { position, resource } = field;
  if (position === "readyWhen") {
    const own = resource?.iterators.length && !resource.external ? "each" : "resource";
    return binding.kind === own && binding.resource === resource;
  }
  switch (binding.kind) {
    case "schema":
      return position !== "status" || release.statusReadsSchema;
    case "resource":
      return position !== "includeWhen" || release.includeWhenReadsResources;
    case "iterator":
      return position === "template";
    case "runtime":
      return isCondition(field, release);
    case "each":
      return false;
  }
}

export function namesInScope(field: Field, rgd: Rgd, release: Release): string[] {
  const iterators = field.resource?.iterators.map(({ name }) => name) ?? [];
  const names = new Set(["schema", ...iterators, ...rgd.resources.map(({ id }) => id), "each", "runtime"]);
  if (field.resource && field.position !== "readyWhen") names.delete(field.resource.id);
  return [...names].filter((name) => {
    const binding = name && bindingOf(name, field, rgd);
    return binding && inScope(binding, field, release);
  });
}
