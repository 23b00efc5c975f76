import { BOOL, DOUBLE, INT, STRING, type Type } from "../cel/types";
import { replace } from "../text/edit";
import { type Fix, unsafeFix } from "../text/finding";
import { trailOf } from "./faults";
import { stringFix } from "./fixes";
import type { Made } from "./frame";
import { manifestValues } from "./leaves";
import type { Placement } from "./model";
import type { Shape } from "./shapes";
import { placeOf, rangeOf } from "./syntax";
import { isRef, refName, slipsOf, stringOf, type Value } from "./values";

const TYPES: Partial<Record<Shape["kind"], Type>> = { string: STRING, boolean: BOOL, integer: INT, number: DOUBLE };

/** A template literal that holds one reference and nothing else is rendered as that reference. */
function unwrapped(value: Value): Value {
  const [only, ...others] = value.kind === "text" ? value.parts.filter((part) => stringOf(part) !== "") : [];
  return only && others.length === 0 ? only : value;
}

export function placementsOf(resource: Made): Placement[] {
  const { gvk, role } = resource;
  if (!gvk || role !== "owned") return [];
  return manifestValues(resource).flatMap(({ value, node, path }) => {
    const ref = unwrapped(value);
    const type = isRef(ref) && !ref.resource && slipsOf(ref).length === 0 ? TYPES[ref.shape.kind] : undefined;
    if (!type || !isRef(ref)) return [];
    const literal = ref.shape.kind === "number" ? ref.shape.literal : undefined;
    const declared = literal ? [{ ...placeOf(literal), message: "Its type is declared here." }] : [];
    const asInteger: Fix[] =
      literal?.getSourceFile() === node.getSourceFile()
        ? unsafeFix("Declare it as `number.integer`", [
            replace(rangeOf(literal), literal.getText().replace("number", "number.integer")),
          ])
        : [];
    const related = [...declared, ...trailOf(ref, node)];
    return {
      place: placeOf(node),
      name: refName(ref),
      type,
      gvk,
      path,
      related,
      asInteger,
      asString: stringFix(node, ref),
    };
  });
}
