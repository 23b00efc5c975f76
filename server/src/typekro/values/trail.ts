import ts from "typescript";
import type { Related } from "../../text/finding";
import { code } from "../../text/words";
import { quote, relatedAt } from "./places";
import { isInside } from "./syntax";
import type { Ref } from "./types";
import { refName } from "./values";

/** The way from the spec to `node`: where the field is read, and each name that it takes. */
export function trailOf(ref: Ref | undefined, node: ts.Node): Related[] {
  if (!ref) return [];
  const message = (step: ts.Node, index: number) =>
    index > 0 && ts.isIdentifier(step) ? `${quote(step)} holds it here.` : `${code(refName(ref))} is read here.`;
  const isRoot = (step: ts.Node) => ts.isParameter(step.parent) && ref.trail[0] === step;
  return ref.trail.flatMap((step, index) =>
    isInside(step, node) || isRoot(step) ? [] : relatedAt(step, message(step, index)),
  );
}
