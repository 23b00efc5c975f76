import ts from "typescript";
import { merged } from "../lowering/control-flow/choices";
import { conditionsSince } from "../lowering/control-flow/conditions";
import { noteUnchecked } from "../lowering/placeholders/unknown-call";
import { type Arm, type Frame, mayAddResources } from "../values/frame";
import { scopeWith } from "../values/scope";
import { isNamed } from "../values/syntax";
import type { Closure, Entry, Value } from "../values/types";
import { contents, isRef, listOf, OPAQUE, UNDEFINED, UNKNOWN } from "../values/values";
import { bind, withDefault } from "./bindings";
import { evaluate } from "./expressions";
import { afterOutcome, executeAll } from "./statements";

const MOST_RECURSIONS = 4;

/** `onEntry` runs once the parameters are bound. */
export function callClosure(
  callee: Closure,
  given: readonly Entry[],
  caller: Frame,
  inComposition = false,
  onEntry?: (frame: Frame) => void,
): Value {
  const { node, self = UNKNOWN, bound = [] } = callee;
  const { body } = node;
  const args = [...bound, ...given];
  if (!body || caller.stack.filter((each) => each === node).length >= MOST_RECURSIONS) {
    if (args.some(({ value }) => contents(value).some(isRef)))
      noteUnchecked(
        node.name ?? node.getFirstToken() ?? node,
        `Recursion is followed ${MOST_RECURSIONS} calls deep, so the rest was not checked.`,
        caller,
      );
    mayAddResources(caller);
    return OPAQUE;
  }
  const returns: Arm[] = [];
  // A generator runs to its end at once, and gives the list of what it yields.
  const yielded = node.asteriskToken && listOf([], caller.conditions);
  const scope = scopeWith(
    callee.scope,
    ts.isArrowFunction(node)
      ? {}
      : { this: self, yield: yielded ?? UNDEFINED, arguments: listOf(args, caller.conditions) },
  );
  const parameters = node.parameters.filter(({ name }) => !isNamed(name, "this"));
  const frame = { ...caller, scope, inComposition, stack: [...caller.stack, node], returns };
  for (const [index, { name, initializer, dotDotDotToken }] of parameters.entries()) {
    const value = dotDotDotToken ? listOf(args.slice(index), frame.conditions) : (args[index]?.value ?? UNDEFINED);
    bind(name, withDefault(value, initializer, frame), frame);
  }
  onEntry?.(frame);
  if (!ts.isBlock(body)) return evaluate(body, frame);
  const outcome = executeAll(body.statements, frame);
  if (!outcome.left) returns.push({ value: UNDEFINED, conditions: afterOutcome(frame, outcome).conditions });
  const arms = returns.map((arm) => ({ value: arm.value, conditions: conditionsSince(caller.conditions, arm) }));
  const [only] = arms;
  if (yielded || !only) return yielded ?? OPAQUE;
  return arms.length === 1 ? only.value : merged(arms, caller, "value");
}
