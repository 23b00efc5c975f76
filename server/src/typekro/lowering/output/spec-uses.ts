import { BOOL, DOUBLE, INT, STRING, type Type } from "../../../cel/types";
import { stringFix } from "../../fixes/cel-expr";
import { integerFix } from "../../fixes/rewrites";
import { faultsOf } from "../../values/derived";
import { manifestValues } from "../../values/paths";
import { placeOf, relatedAt } from "../../values/places";
import type { Shape } from "../../values/shape";
import { trailOf } from "../../values/trail";
import type { Resource } from "../../values/types";
import { isRef, refName, soleOf } from "../../values/values";
import type { SpecUse } from "./model";

const TYPES: Partial<Record<Shape["kind"], Type>> = { string: STRING, boolean: BOOL, integer: INT, number: DOUBLE };

function typeOf({ kind, rendered }: Shape): Type | undefined {
  return rendered?.type.startsWith("string") ? STRING : TYPES[kind];
}

export function specUsesOf(resource: Resource): SpecUse[] {
  const { gvk, role } = resource;
  if (!gvk || role !== "owned") return [];
  return manifestValues(resource).flatMap(({ value, node, path }) => {
    const ref = soleOf(value);
    const type = isRef(ref) && !ref.resource && faultsOf(ref).length === 0 ? typeOf(ref.shape) : undefined;
    if (!type || !isRef(ref)) return [];
    const literal = ref.shape.kind === "number" ? ref.shape.literal : undefined;
    const declared = literal ? [relatedAt(literal, "Its type is declared here.")] : [];
    const asInteger = literal?.getSourceFile() === node.getSourceFile() ? integerFix(literal) : [];
    const related = [...declared, ...trailOf(ref, node)];
    return {
      place: placeOf(node),
      name: refName(ref),
      type,
      why: ref.shape.rendered?.why,
      gvk,
      path,
      related,
      asInteger,
      asString: stringFix(node, ref),
    };
  });
}
