import ts from "typescript";
import { celFix } from "../../fixes/cel-expr";
import { either, inheriting, refsBehind, withFaults } from "../../values/derived";
import { type Arm, type Frame, faultIn } from "../../values/frame";
import { quote } from "../../values/places";
import { wrapped } from "../../values/syntax";
import type { Ref, Value } from "../../values/types";
import { isNullish, isPlain, isRef, optionsOf, truthOf } from "../../values/values";
import { merged } from "./choices";
import { markTested } from "./conditions";

/** `ref ?? fallback`, which TypeKro turns into a default. */
export function withFallback(ref: Ref, fallback: Value, node: ts.Node, frame: Frame): Value {
  markTested(ref, frame);
  const kept = {
    ...ref,
    defaulted: ref.defaulted || truthOf(fallback) !== false,
    fallback: ref.fallback ?? { value: fallback, node },
    from: refsBehind(fallback).filter(({ resource }) => resource),
  };
  if (!ref.optional || isNullish(fallback) || !frame.run?.composition.buildStatus || frame.inComposition) return kept;
  const effect = `\`toResourceGraph\` does not lower a fallback, so the one in ${quote(node)} is not in the RGD.`;
  return withFaults(kept, faultIn(frame, { kind: "frozen-choice", node, effect, refs: [ref] }));
}

/** `&&` or `||`. `arms` are those that some instance could take. */
export function shortCircuit(form: "and" | "or", left: Value, arms: Arm[], node: ts.Node, frame: Frame): Value {
  if (form === "or" && isRef(left) && left.shape.kind !== "boolean") {
    return withFallback(left, arms[1]?.value ?? left, node, frame);
  }
  const [only] = arms;
  if (only && arms.length === 1) return only.value;
  // In `a && false` and `a || true`, what `a` is makes no difference.
  const decisive = arms.find(({ value }) => value !== left)?.value;
  if (!isRef(left) && decisive && isPlain(decisive, form === "or") && !decisive.faults && !decisive.from)
    return decisive;
  const spread = ts.isSpreadAssignment(wrapped(node).parent);
  const result = merged(arms, frame, spread ? "keys" : "value", () => celFix(node, frame.machine));
  // Two tests together are no longer a test of one field, unless both only ask what is set.
  const onlyPresence = arms.every(({ conditions }) => conditions[0]?.category === "presence");
  return onlyPresence ? result : { ...result, tests: undefined };
}

/** `??`. */
export function coalesce(left: Value, evaluateRight: () => Value, node: ts.Node, frame: Frame): Value {
  const options = optionsOf(left);
  const mayBeAbsent = (each: Value) => isNullish(each) || isRef(each) || each.kind === "unknown";
  if (!options.some(mayBeAbsent)) return left;
  const right = evaluateRight();
  const results = options.flatMap((each) => {
    if (isRef(each)) return withFallback(each, right, node, frame);
    return isNullish(each) ? inheriting(right, each) : each.kind === "unknown" ? [each, right] : each;
  });
  return inheriting(either(results), left);
}
