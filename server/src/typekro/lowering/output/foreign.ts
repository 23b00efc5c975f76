import type ts from "typescript";
import { quote } from "../../values/places";
import type { Fault, Ref, Rendering, Resource, Value } from "../../values/types";
import { isRef } from "../../values/values";

// A resource belongs to the composition whose function made it. A reference to any other names an id that the RGD lacks.

function isForeign(resource: Resource | undefined, { resources, open }: Rendering): boolean {
  if (!resource || open) return false;
  const mayBeSame = ({ id, idNode, role }: Resource) =>
    resource.id ? id === resource.id : role === "external" && !idNode;
  return !resources.some((each) => each === resource || mayBeSame(each));
}

const foreignFault = (node: ts.Node, consequence: string): Fault => ({
  kind: "foreign-resource",
  node,
  effect: `${quote(node)} is of a resource that was made outside this composition's function, so ${consequence}.`,
  refs: [],
  rejected: true,
});

/** The reference that reaches the RGD. A name, and data that the author wrote, are read back instead. */
function liveRef(value: Value): Ref | undefined {
  const { via } = value;
  if (!via) return isRef(value) ? value : undefined;
  const isName = /^metadata,name(space)?$/.test(via.path.join());
  return via.path[0] === "spec" || (value.kind === "unknown" && !isName) ? via : undefined;
}

/** The first read of such a resource among `values`. */
export function foreignReads(values: readonly Value[], fallback: ts.Node, rendering: Rendering): Fault[] {
  const ref = values.map(liveRef).find((each) => isForeign(each?.resource, rendering));
  return ref ? [foreignFault(ref.trail[0] ?? fallback, "the RGD does not have it")] : [];
}

export const foreignDependencies = ({ dependsOn }: Resource, rendering: Rendering): Fault[] =>
  dependsOn
    .filter(({ value }) => value.kind === "resource" && isForeign(value.resource, rendering))
    .map(({ node }) => foreignFault(node, "rendering throws"));
