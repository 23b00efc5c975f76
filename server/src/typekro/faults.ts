import ts from "typescript";
import type { Related } from "../text/finding";
import type { Range } from "../text/range";
import { code } from "../text/words";
import type { Fault } from "./model";
import { isInside, placeOf, quote } from "./syntax";
import { type Ref, refName, type Slip } from "./values";

/** A slip that has reached the RGD. `range` narrows its node to a token inside a string. */
export type Found = Slip & { readonly range?: Range | undefined };

/** The way from the spec to `node`: where the field is read, and each name that it takes. */
export function trailOf(ref: Ref | undefined, node: ts.Node): Related[] {
  if (!ref) return [];
  const message = (step: ts.Node, index: number) =>
    index > 0 && ts.isIdentifier(step) ? `${quote(step)} holds it here.` : `${code(refName(ref))} is read here.`;
  const isRoot = (step: ts.Node) => ts.isParameter(step.parent) && ref.trail[0] === step;
  return ref.trail.flatMap((step, index) =>
    isInside(step, node) || isRoot(step) ? [] : { ...placeOf(step), message: message(step, index) },
  );
}

export function toFault({ kind, node, range, effect, refs, rejected = false, fixes, also }: Found): Fault {
  const place = placeOf(node);
  return {
    kind,
    place: range ? { ...place, range } : place,
    effect,
    related: [...trailOf(refs[0], node), ...(also ? [{ ...placeOf(also[0]), message: also[1] }] : [])],
    fixes: fixes?.() ?? [],
    rejected,
    fields: refs.flatMap(({ resource, path }) => (resource ? [] : path.slice(0, 1))),
  };
}
