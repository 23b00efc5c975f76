import ts from "typescript";
import { UNKNOWN_NAME } from "../../kro/read/emitted";
import { findInterpolations } from "../../kro/read/interpolation";
import { isFallbackWritten } from "../lowering/output/fallbacks";
import { faultsOf, refsBehind } from "../values/derived";
import { bare, operatorOf } from "../values/syntax";
import type { CelValue, Entry, Ref, Value } from "../values/types";
import { stringOf } from "../values/values";
import { type Context, interpolated, unknownPiece } from "./context";
import { copied } from "./copied";
import { joined, type Piece, pieceOf, textOf } from "./draft";
import { withNamesResolved, withVariablesLeft } from "./names";
import { fallbackOf, orOmitted, pathOf, presenceOf, referenceIn } from "./references";

/** Whether the value is the same whatever the instance sets, but for the references that it holds. */
export function isCertain(value: Value, context: Context): boolean {
  if (faultsOf(value).length > 0) return false;
  const own = referenceIn(value, context);
  if (own?.resource) return true;
  const hasOddFallback = own?.optional && (own.fallback ? own.fallback.value.kind !== "plain" : own.defaulted);
  return !hasOddFallback && !value.from?.length;
}

const authored = (value: Value & { kind: "plain" }, node: ts.Node): Piece => ({
  ...pieceOf(String(value.value), value.literal ?? node),
  isCel: true,
});

/** The CEL of a `Cel.expr` and its kin. */
function celOf(cel: CelValue, node: ts.Node, context: Context): Piece[] | undefined {
  const call = cel.node ?? node;
  const parts = cel.parts.map((part) => {
    if (part.status && part.kind !== "plain") {
      const [opening, ...inner] = stringOfValue({ value: part, node }, context) ?? [];
      const isWhole = opening?.text === "${" && !cel.template && !textOf(inner).includes("${");
      return isWhole && inner.at(-1)?.text === "}" ? joined("(", inner.slice(0, -1), ")") : undefined;
    }
    const ref = referenceIn(part, context);
    if (!isCertain(part, context) || (ref?.fallback && !ref.resource)) return undefined;
    if (ref) return cel.template ? joined("${", pathOf(ref, context), "}") : pathOf(ref, context);
    if (part.kind === "plain")
      return part.value === undefined || part.value === null ? undefined : authored(part, call);
    if (part.kind !== "cel" || part.template) return undefined;
    return cel.template ? joined("${", celOf(part, call, context), "}") : celOf(part, call, context);
  });
  return joined(...parts)?.map((piece) => ({ ...piece, call: piece.call ?? call }));
}

/** The parts of a template literal. */
function textPieces(parts: readonly Value[], node: ts.Node, context: Context): Piece[] {
  return parts.flatMap((part) => {
    const ref = referenceIn(part, context);
    let pieces: Piece[] | undefined;
    if (ref) pieces = joined("${string(", withFallback(ref, context), ")}");
    else if (part.kind === "plain") pieces = [authored(part, node)];
    else if (part.kind === "text") pieces = textPieces(part.parts, node, context);
    return (isCertain(part, context) && pieces) || interpolated([unknownPiece(node, context)]);
  });
}

/** Unknown text inside the author's own `${…}` may be any part of an expression. */
const isCutByUnknown = (pieces: readonly Piece[]): boolean =>
  pieces.some(
    ({ text }, index) =>
      UNKNOWN_NAME.test(text) && findInterpolations(textOf(pieces.slice(0, index - 1))).unclosed.length > 0,
  );

/** A reference, with any fallback. TypeKro writes out one in the composition's own text, and makes a default of another. */
function withFallback(ref: Ref, context: Context, otherwise = pathOf): Piece[] | undefined {
  const value = fallbackOf(ref);
  if (value === undefined) return otherwise(ref, context);
  const path = pathOf(ref, context);
  if (!isFallbackWritten(ref, context.run) || !context.resource)
    return context.defaults.get(ref.path.join(".")) === value ? path : undefined;
  return joined(`${presenceOf(ref)} ? `, path, " : ", { text: JSON.stringify(value), node: ref.fallback?.node });
}

/** An expression that TypeKro copies from the source: a ternary in a factory's argument, or one of the status. */
function copiedExpression({ value, node }: Entry, context: Context): Piece[] | undefined {
  const inStatus = !context.resource;
  const isLowered = inStatus
    ? faultsOf(value).every(({ loweredInStatus }) => loweredInStatus) &&
      !/^(\?\?|\|\|)$/.test(operatorOf(bare(node)) ?? "")
    : value.kind === "unknown" && !value.faults && ts.isConditionalExpression(bare(node));
  const refs = isLowered && value.from?.length ? refsBehind(value) : [];
  return refs.length > 0 ? copied(node, { context, refs, into: inStatus ? "status" : "condition" }) : undefined;
}

/** The string that a value becomes, with its `${…}`. Nothing if none of it is known. */
export function stringOfValue(entry: Entry, context: Context): Piece[] | undefined {
  const { value, node } = entry;
  if (value.status && !value.faults) {
    const inner = stringOfValue(value.status.entry, { ...context, resource: undefined, run: value.status.run });
    return inner && withVariablesLeft(inner, value.status, context);
  }
  const expression = copiedExpression(entry, context);
  if (expression) return interpolated(expression);
  if (!isCertain(value, context)) return undefined;
  const ref = referenceIn(value, context);
  if (ref) return joined("${", withFallback(ref, context, orOmitted), "}");
  let pieces: Piece[] | undefined;
  if (value.kind === "plain") pieces = [authored(value, node)];
  else if (value.kind === "cel") {
    pieces = celOf(value, node, context);
    // TypeKro takes text with a `${` in it for a template already.
    if (pieces && !value.template && !textOf(pieces).includes("${")) pieces = interpolated(pieces);
  } else if (value.kind === "text") {
    const [only, ...others] = value.parts.filter((part) => stringOf(part) !== "" || part.via);
    if (only && others.length === 0 && referenceIn(only, context)) return stringOfValue({ value: only, node }, context);
    pieces = textPieces(value.parts, node, context);
    if (isCutByUnknown(pieces)) return undefined;
  }
  const hasCel = pieces && (value.kind === "cel" || pieces.some(({ isCel, text }) => isCel && text.includes("${")));
  return pieces && hasCel ? withNamesResolved(pieces, context) : pieces;
}
