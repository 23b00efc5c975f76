import ts from "typescript";
import { code } from "../text/words";
import { evaluate } from "./expressions";
import { factoryOf, manifestPath } from "./factories";
import { celFix } from "./fixes";
import { type Frame, type Guard, slipIn, under } from "./frame";
import { branchesOf, merged, namesSpec } from "./guards";
import { pastedSlip } from "./pasting";
import { bare, hasLiteralId, keyText, quote, wrapped } from "./syntax";
import { guessedPath } from "./table";
import { computed, either, OPAQUE, refsBehind, type Slip, type Value, withSlips } from "./values";

export function ternary(node: ts.ConditionalExpression, frame: Frame): Value {
  const guards = branchesOf("ternary", node.condition, evaluate(node.condition, frame), frame);
  const arms = guards.map((guard) => ({
    guards: [guard],
    value: evaluate(guard.holds ? node.whenTrue : node.whenFalse, under(frame, guard)),
  }));
  const [guard] = guards;
  const fixes = () => celFix(node, frame.machine);
  const landing = guard && namesSpec(guard) ? landingOf(node, frame) : undefined;
  if (guard && landing) {
    const slips = landingSlips(node, guard, landing, frame).flatMap((slip) => slipIn(frame, { fixes, ...slip }));
    const { from } = computed(OPAQUE, [guard.value, ...arms.map(({ value }) => value)]);
    // TypeKro writes the ternary's text as CEL, so what JavaScript made of its arms is of no account.
    if (slips.length > 0 || landing.lands) return withSlips({ ...OPAQUE, from }, slips);
  }
  if (guards.length === 1) return either(arms.map(({ value }) => value));
  return merged(arms, frame, ts.isSpreadAssignment(wrapped(node).parent) ? "keys" : "value", fixes);
}

interface Landing {
  /** Whether the CEL is written at the field that the factory fills, or at one that is not known. */
  readonly lands: boolean;
  /** The factory's fields are not known, so the CEL may be written nowhere. */
  readonly unsure?: boolean;
  /** The field that it adds to the manifest instead. */
  readonly stray?: string;
}

/** Where TypeKro writes a ternary that stands in a factory's argument. It guesses that from the keys around it. */
function landingOf(node: ts.Node, { machine }: Frame): Landing | undefined {
  const path: string[] = [];
  let current = wrapped(node);
  for (; !ts.isCallExpression(current.parent); current = wrapped(current)) {
    const { parent } = current;
    if (ts.isPropertyAssignment(parent)) path.unshift(keyText(parent.name) ?? ".");
    else if (ts.isArrayLiteralExpression(parent))
      path.unshift(String(parent.elements.indexOf(current as ts.Expression)));
    else return undefined;
    current = ts.isPropertyAssignment(parent) ? parent.parent : parent;
  }
  const call = current.parent;
  const [key = "", ...rest] = path;
  if (!ts.isCallExpression(call) || call.arguments[0] !== current || !hasLiteralId(call)) return undefined;
  const factory = factoryOf(machine.values.get(bare(call.expression)));
  const real = factory && manifestPath(factory, key);
  if (!real) return { lands: true, unsure: true };
  const guess = guessedPath(key);
  if (real === guess) return { lands: !rest.some((each) => each.includes(".")) };
  return { lands: false, stray: rest.length === 0 ? guess : undefined };
}

function landingSlips(
  node: ts.ConditionalExpression,
  guard: Guard,
  { lands, unsure, stray }: Landing,
  frame: Frame,
): Slip[] {
  if (stray) {
    const effect = `TypeKro writes the choice on ${quote(guard.test)} at ${code(stray)}, where the kind has no such field, and not at the field that the factory fills.`;
    return [{ kind: "frozen-choice", node: guard.test, effect, refs: refsBehind(guard.value) }];
  }
  const pasted = lands && !unsure && !frame.run?.outer ? pastedSlip(node, guard, frame.machine) : undefined;
  return pasted ? [pasted] : [];
}
