import ts from "typescript";
import { code } from "../../../text/words";
import { celFix } from "../../fixes/cel-expr";
import { computed, either, refsBehind, withFaults } from "../../values/derived";
import { type Arm, type Frame, faultIn } from "../../values/frame";
import { quote } from "../../values/places";
import { bare, hasLiteralId, keyText, operatorOf, wrapped } from "../../values/syntax";
import type { Condition, Fault, Value } from "../../values/types";
import { isNullish, OPAQUE } from "../../values/values";
import { factoryOf, manifestPath } from "../factories";
import { guessedPath } from "../versions";
import { merged } from "./choices";
import { namesSpec } from "./conditions";
import { copiedTextFault } from "./copied-text";
import { unmappedText } from "./nested-text";

/** `arms` are those that some instance could take. */
export function ternary(node: ts.ConditionalExpression, arms: readonly Arm[], frame: Frame): Value {
  const condition = arms[0]?.conditions[0];
  const fixes = () => celFix(node, frame.machine);
  const target = condition && namesSpec(condition) ? targetOf(node, frame) : undefined;
  if (condition && target) {
    const faults = targetFaults(node, condition, target, frame).flatMap((fault) => faultIn(frame, { fixes, ...fault }));
    const { from } = computed(OPAQUE, [condition.value, ...arms.map(({ value }) => value)]);
    // TypeKro writes the ternary's text as CEL, so what JavaScript made of its arms is of no account.
    if (faults.length > 0 || target.reachesField) return withFaults({ ...OPAQUE, from }, faults);
  }
  if (arms.length === 1) return checkedForType(node, either(arms.map(({ value }) => value)), frame);
  return merged(arms, frame, ts.isSpreadAssignment(wrapped(node).parent) ? "keys" : "value", fixes);
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  string: "string",
  boolean: "boolean",
  integer: "number",
  number: "number",
};

/** `typeof field === 'string' ? field : 'other'`. Code that tells a reference by its `typeof` keeps the reference. */
function checkedForType(node: ts.ConditionalExpression, result: Value, frame: Frame): Value {
  const test = bare(node.condition);
  if (
    !ts.isBinaryExpression(test) ||
    !ts.isTypeOfExpression(test.left) ||
    result.kind !== "plain" ||
    result.from ||
    isNullish(result)
  )
    return result;
  const [ref, name] = [frame.machine.values.get(test.left.expression), keyText(test.right)];
  const skipped = operatorOf(test)?.startsWith("!") ? node.whenFalse : node.whenTrue;
  if (
    ref?.kind !== "ref" ||
    TYPE_NAMES[ref.shape.kind] !== name ||
    bare(skipped).getText() !== test.left.expression.getText()
  )
    return result;
  const effect = `The \`typeof\` of a placeholder is \`'function'\`, so ${quote(test)} is the same for every instance, and the field is lost.`;
  return withFaults(
    computed(result, [ref]),
    faultIn(frame, { kind: "frozen-choice", node: test, effect, refs: [ref] }),
  );
}

interface Target {
  /** Whether the CEL is written at the field that the factory fills, or at one that is not known. */
  readonly reachesField: boolean;
  /** The factory's fields are not known, so the CEL may be written nowhere. */
  readonly unsure?: boolean;
  /** The field that it adds to the manifest instead. */
  readonly strayField?: string;
}

/** Where TypeKro writes a ternary that stands in a factory's argument. It guesses that from the keys around it. */
function targetOf(node: ts.Node, { machine }: Frame): Target | undefined {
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
  const inner = factory && rest.length > 0 && manifestPath(factory, path.join("."));
  if (inner) return { reachesField: inner === [guessedPath(key), ...rest].join(".") };
  const real = factory && manifestPath(factory, key);
  if (!real) return { reachesField: true, unsure: true };
  const guess = guessedPath(key);
  if (real === guess) return { reachesField: !rest.some((each) => each.includes(".")) };
  return { reachesField: false, strayField: rest.length === 0 ? guess : undefined };
}

function targetFaults(node: ts.Node, condition: Condition, target: Target, frame: Frame): Fault[] {
  const { reachesField, unsure, strayField } = target;
  if (strayField) {
    const effect = `TypeKro writes the choice on ${quote(condition.test)} at ${code(strayField)}, where the kind has no such field, and not at the field that the factory fills.`;
    return [{ kind: "frozen-choice", node: condition.test, effect, refs: refsBehind(condition.value) }];
  }
  if (!reachesField || unsure) return [];
  const copied = frame.run?.outer ? unmappedText(node, frame) : copiedTextFault(node, condition, frame.machine);
  return copied ? [copied] : [];
}
