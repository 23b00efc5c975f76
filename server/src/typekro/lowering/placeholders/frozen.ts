import type ts from "typescript";
import { celFix, celTagFix } from "../../fixes/cel-expr";
import { computed, faultsOf, interpolate, refsBehind, withFaults } from "../../values/derived";
import { type Call, type Frame, faultIn } from "../../values/frame";
import { quote } from "../../values/places";
import type { CelValue, Fault, Value } from "../../values/types";
import { isRef, listOf, OPAQUE, UNDEFINED, UNKNOWN } from "../../values/values";

/** The result of JavaScript that ran on a placeholder, where the author meant an instance's value. */
export function frozen(
  result: Value,
  inputs: readonly Value[],
  node: ts.Node,
  frame: Frame,
  effect: string,
  more: Partial<Fault> = {},
): Value {
  const refs = inputs.flatMap(refsBehind);
  const fixes = () => celFix(node, frame.machine);
  // One mistake gives one finding, however much is computed from its result.
  const first = inputs.every((input) => faultsOf(input).length === 0);
  const faults = first ? faultIn(frame, { kind: "frozen-value", node, effect, refs, fixes, ...more }) : [];
  return first && faults.length === 0 ? OPAQUE : withFaults(computed(result, inputs), faults);
}

/** Whether JavaScript is known to have a `Cel` expression's own object here. */
export const isCelObject = (value: Value): value is CelValue =>
  value.kind === "cel" && !value.via && !value.status && value.parts[0] !== UNKNOWN;

/** Joins values as a template literal or `+` does. Of the `Cel` expressions, only `Cel.cond` has a text. */
export function joinedText(parts: readonly Value[], node: ts.Node, frame: Frame): Value {
  const cel = parts.find((each) => isCelObject(each) && !each.printable);
  if (!cel) return interpolate(parts);
  const effect = `This \`Cel\` expression is an object, so the RGD has \`[object Object]\` in its place in this text.`;
  const fixes = () => celTagFix(node);
  const fault = { kind: "frozen-value", node, effect, refs: refsBehind(cel), loweredInStatus: false, fixes } as const;
  return withFaults(interpolate(parts), faultIn(frame, fault));
}

/** The same as `frozen`, for an operation that throws, which counts wherever its result goes. */
export function throwing(inputs: readonly Value[], node: ts.Node, frame: Frame, effect: string): Value {
  const result = frozen(OPAQUE, inputs, node, frame, effect, {
    rejected: !frame.guarded,
    fixes: undefined,
    loweredInStatus: false,
  });
  const runs = !frame.guarded && frame.conditions.every(({ taken }) => taken);
  if (runs) frame.run?.rendering.faults.push(...faultsOf(result));
  return result;
}

const MOST_COUNTED = 200;

/** A list of so many empty items. */
export function counted(length: Value, { node, frame }: Call): Value {
  if (isRef(length) || faultsOf(length).length > 0) {
    const effect = `A placeholder is no length, so ${quote(node)} does not follow an instance's count.`;
    return frozen(UNKNOWN, [length], node, frame, effect, { fixes: undefined });
  }
  const count = length.kind === "plain" ? (length.value ?? 0) : undefined;
  if (typeof count !== "number" || !(count <= MOST_COUNTED)) return UNKNOWN;
  return listOf(
    Array.from({ length: count }, () => ({ value: UNDEFINED, node })),
    frame.conditions,
  );
}
