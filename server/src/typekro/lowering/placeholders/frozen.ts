import type ts from "typescript";
import { celFix } from "../../fixes/cel-expr";
import { computed, faultsOf, refsBehind, withFaults } from "../../values/derived";
import { type Frame, faultIn } from "../../values/frame";
import type { Fault, Value } from "../../values/types";
import { OPAQUE } from "../../values/values";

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
