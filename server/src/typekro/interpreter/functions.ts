import ts from "typescript";
import { merged } from "../lowering/control-flow/choices";
import { conditionsSince } from "../lowering/control-flow/conditions";
import { type Arm, type Frame, mayAddResources } from "../values/frame";
import { newScope } from "../values/scope";
import type { Closure, Entry, Value } from "../values/types";
import { listOf, OPAQUE, UNDEFINED } from "../values/values";
import { bind, withDefault } from "./bindings";
import { evaluate } from "./expressions";
import { afterOutcome, executeAll } from "./statements";

const MOST_RECURSIONS = 4;

export function callClosure(callee: Closure, args: readonly Entry[], caller: Frame, inComposition = false): Value {
  const { node, scope } = callee;
  const { body, parameters } = node;
  if (!body || caller.stack.filter((each) => each === node).length >= MOST_RECURSIONS) {
    mayAddResources(caller);
    return OPAQUE;
  }
  const returns: Arm[] = [];
  const frame = { ...caller, scope: newScope(scope), inComposition, stack: [...caller.stack, node], returns };
  for (const [index, { name, initializer, dotDotDotToken }] of parameters.entries()) {
    const given = dotDotDotToken ? listOf(args.slice(index), frame.conditions) : (args[index]?.value ?? UNDEFINED);
    bind(name, withDefault(given, initializer, frame), frame);
  }
  if (!ts.isBlock(body)) return evaluate(body, frame);
  const outcome = executeAll(body.statements, frame);
  if (!outcome.left) returns.push({ value: UNDEFINED, conditions: afterOutcome(frame, outcome).conditions });
  const arms = returns.map((arm) => ({ value: arm.value, conditions: conditionsSince(caller.conditions, arm) }));
  const [only] = arms;
  if (node.asteriskToken || !only) return OPAQUE;
  return arms.length === 1 ? only.value : merged(arms, caller, "value");
}
