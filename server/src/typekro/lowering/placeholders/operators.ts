import type ts from "typescript";
import { templateFix } from "../../fixes/rewrites";
import { computed, either, inheriting, unknownFrom } from "../../values/derived";
import type { Frame } from "../../values/frame";
import { quote } from "../../values/places";
import { mentions } from "../../values/syntax";
import type { Fault, Primitive, Ref, Value } from "../../values/types";
import { holdsRef, isNullish, isPlain, isRef, OPAQUE, plain, stringOf, truthOf, UNKNOWN } from "../../values/values";
import { frozen, joinedText } from "./frozen";
import { isSpeltOut, marked, seeksMarker } from "./markers";
import { lineageOf } from "./members";

const OPERATIONS: Record<string, (a: number, b: number) => Primitive> = {
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => a / b,
  "%": (a, b) => a % b,
  "**": (a, b) => a ** b,
  "+": (a, b) => a + b,
  "<<": (a, b) => a << b,
  ">>": (a, b) => a >> b,
  ">>>": (a, b) => a >>> b,
  "^": (a, b) => a ^ b,
  "&": (a, b) => a & b,
  "|": (a, b) => a | b,
  "<": (a, b) => a < b,
  "<=": (a, b) => a <= b,
  ">": (a, b) => a > b,
  ">=": (a, b) => a >= b,
};

const isString = (value: Value): boolean => value.kind === "text" || stringOf(value) !== undefined;

export function binary(operator: string, left: Value, right: Value, node: ts.Node, frame: Frame): Value {
  const inputs = [left, right];
  if (operator === ",") return right;
  if (/^[=!]==?$/.test(operator)) return equality(operator, left, right, node, frame);
  if (operator === "in") return hasKey(right, left, node, frame);
  if (operator === "instanceof") return isInstance(left, right);
  const operation = OPERATIONS[operator];
  if (!operation) return unknownFrom(inputs);
  if (inputs.some(isRef)) {
    const compares = /^[<>]=?$/.test(operator);
    if (compares) return comparison(false, inputs, node, frame);
    const joins =
      operator === "+" && inputs.some((each) => isString(each) || (isRef(each) && each.shape.kind === "string"));
    const effect = `JavaScript's \`${operator}\` turns a placeholder into \`NaN\`, so the RGD holds that in place of ${quote(node)}.`;
    const fixes = joins ? { fixes: () => templateFix(node, frame.machine) } : {};
    return frozen(plain(joins ? "NaN" : Number.NaN), inputs, node, frame, effect, fixes);
  }
  if (operator === "+" && inputs.some(isString)) return joinedText(inputs, node, frame);
  if (left.kind !== "plain" || right.kind !== "plain") return computed(unknownFrom(inputs), inputs);
  return computed(plain(operation(left.value as number, right.value as number)), inputs);
}

function hasKey(target: Value, key: Value, node: ts.Node, frame: Frame): Value {
  if (target.kind === "object" && holdsRef(key)) return comparison(false, [key], node, frame);
  const name = stringOf(key);
  // A name that starts with `__` is TypeKro's own, by which code tells a reference.
  const shape = isRef(target) ? target.shape : undefined;
  if (
    name &&
    !name.startsWith("__") &&
    (shape?.kind === "map" || (shape?.kind === "object" && shape.fields.has(name)))
  ) {
    const effect = `${quote(node)} is computed once, on a placeholder, so it is the same for every instance.`;
    return frozen(UNKNOWN, [target], node, frame, effect);
  }
  const lineage = target.kind === "object" && key.kind === "plain" ? lineageOf(target) : undefined;
  if (!lineage || key.kind !== "plain" || lineage.some(({ identity }) => identity.open))
    return unknownFrom([target, key]);
  return inheriting(plain(lineage.some(({ entries }) => entries.has(String(key.value)))), key);
}

function isInstance(value: Value, type: Value): Value {
  if (value.kind === "either") return either(value.options.map((each) => isInstance(each, type)));
  const prototype = type.kind === "object" ? type.identity.class?.prototype : undefined;
  if (!prototype || value.kind === "unknown") return unknownFrom([value]);
  return plain(value.kind === "object" && lineageOf(value).some(({ identity }) => identity === prototype.identity));
}

function comparison(answer: boolean, inputs: Value[], node: ts.Node, frame: Frame, more?: Partial<Fault>): Value {
  const effect = `${quote(node)} is computed once, on a placeholder, so it is \`${answer}\` for every instance.`;
  return frozen(plain(answer), inputs, node, frame, effect, more);
}

function equality(operator: string, left: Value, right: Value, node: ts.Node, frame: Frame): Value {
  const inputs = [left, right];
  const negated = operator.startsWith("!");
  if (left.kind === "either") {
    return inheriting(either(left.options.map((each) => equality(operator, each, right, node, frame))), left);
  }
  const ref = inputs.find(isRef);
  // A field is set or `undefined`, and never `null`.
  if (ref && operator.length === 3 && isPlain(right, null)) return plain(negated);
  if (ref && inputs.some(isNullish)) return tested(ref, negated, true, node, frame);
  if (ref && inputs.every(isRef) && !frame.inComposition) return OPAQUE;
  // For `spec.a.b !== false` on an optional field, TypeKro renders again with `false` and writes the difference as CEL.
  const loweredInTemplates =
    negated && frame.inComposition && isPlain(right, false) && !!ref?.optional && ref.path.length > 1;
  if (ref)
    return comparison(negated, inputs, node, frame, {
      loweredInTemplates: loweredInTemplates && mentions(node, frame.run?.specName),
    });
  if (left.kind === "plain" && right.kind === "plain") {
    const same = left.value === right.value || (operator.length === 2 && inputs.every(isNullish));
    return computed(plain(same !== negated), inputs);
  }
  const other = left.kind === "plain" ? right : left;
  const constant = stringOf(left) ?? stringOf(right);
  if (constant !== undefined && holdsRef(other) && isSpeltOut(other) && !seeksMarker(constant)) {
    const pieces = marked(other).constant.split("\n");
    const mayEqual = constant !== "" && constant.startsWith(pieces[0] ?? "") && constant.endsWith(pieces.at(-1) ?? "");
    return mayEqual ? comparison(negated, [other], node, frame) : plain(negated);
  }
  const differs = inputs.some(isNullish)
    ? truthOf(other)
    : inputs.some(({ kind }) => kind === "plain") && other.kind === "object";
  return differs ? inheriting(plain(negated), other) : inheriting(unknownFrom(inputs), other);
}

/** The answer to whether a reference is truthy or, if `strict`, defined. */
export function tested(ref: Ref, answer: boolean, strict: boolean, node: ts.Node, frame: Frame): Value {
  const varies = (ref.optional && !ref.defaulted) || (ref.shape.kind === "boolean" && !strict) || ref.resource;
  // TypeKro renders its function again with each optional field left out, and so sees such a test there.
  const seen = frame.inComposition && ref.optional && (strict || ref.shape.kind !== "boolean");
  const result = varies && !seen ? comparison(answer, [ref], node, frame) : computed(plain(answer), [ref]);
  return { ...result, tests: { ref, strict } };
}

const TYPE_NAMES: Partial<Record<Value["kind"], string>> = {
  ref: "function",
  function: "function",
  text: "string",
  object: "object",
  list: "object",
  cel: "object",
  resource: "object",
};

export function unary(operator: string, operand: Value, node: ts.Node, frame: Frame): Value {
  if (operator === "typeof") {
    if (operand.kind === "either") return either(operand.options.map((each) => unary(operator, each, node, frame)));
    const name =
      operand.kind === "plain"
        ? typeof operand.value
        : operand.kind === "object" && operand.identity.class
          ? "function"
          : TYPE_NAMES[operand.kind];
    return name ? plain(name) : unknownFrom([operand]);
  }
  if (operator !== "!")
    return operator === "~"
      ? binary("^", operand, plain(-1), node, frame)
      : binary("*", plain(operator === "-" ? -1 : 1), operand, node, frame);
  if (isRef(operand)) return tested(operand, false, false, node, frame);
  const truth = truthOf(operand);
  if (truth === undefined) return inheriting(unknownFrom([operand]), operand);
  const result = operand.kind === "plain" ? computed(plain(!truth), [operand]) : inheriting(plain(!truth), operand);
  return { ...result, tests: operand.tests };
}
