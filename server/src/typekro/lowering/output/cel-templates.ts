import ts from "typescript";
import { code } from "../../../text/words";
import { celArgumentsFix } from "../../fixes/cel-expr";
import { faultsOf, refsBehind } from "../../values/derived";
import { piecesOf } from "../../values/paths";
import type { CelValue, Fault, Value } from "../../values/types";
import { holdsRef, isRef, refName, stringOf } from "../../values/values";

// A template literal turns a reference into a marker. Outside a condition, TypeKro then takes the whole for text.

export const CEL_SYNTAX = /[<>=!]=|&&|\|\||[()?]|\s[-+*/%<>]\s/;

/** The template literal with a reference in it, among the arguments of `Cel.expr`. */
export const markedArgument = ({ parts, template }: CelValue): Value | undefined =>
  template ? undefined : parts.find((part) => part.kind === "text" && !part.via && holdsRef(part));

/** In a status field, TypeKro takes `Cel.template` of a template literal for finished text. */
export function markerInStatus(value: Value): Fault[] {
  if (value.kind !== "cel" || !value.template || value.via || value.status || !value.node) return [];
  if (value.parts[0]?.kind !== "text") return [];
  const effect =
    "In the status, `Cel.template` leaves TypeKro's raw marker for a reference in a template literal, so kro refuses the RGD. Give each value a `%s`.";
  return [{ kind: "frozen-value", node: value.node, effect, refs: refsBehind(value), onlyAlone: true }];
}

/** `Cel.expr` of such text gives that text, which is wrong only if it was meant as CEL. */
export function celAsText(value: Value): Fault[] {
  return piecesOf(value).flatMap((cel): Fault[] => {
    const marked = cel.kind === "cel" && !cel.via && !cel.status && markedArgument(cel);
    const pieces = marked ? piecesOf(cel) : [];
    const ref = marked && piecesOf(marked).find(isRef);
    const text = pieces.map((piece) => stringOf(piece) ?? "").join("");
    if (!ref || !cel.node || !CEL_SYNTAX.test(text) || pieces.some((piece) => faultsOf(piece).length > 0)) return [];
    const call = cel.node;
    const node = (ts.isCallExpression(call) && call.arguments.find(ts.isTemplateExpression)) || call;
    const effect = `${code(refName(ref))} is put in by a template literal, so TypeKro writes this as text with the value in it, and not as CEL. Pass the reference as an argument of its own.`;
    return [{ kind: "javascript-in-cel", node, effect, refs: [ref], fixes: () => celArgumentsFix(node) }];
  });
}
