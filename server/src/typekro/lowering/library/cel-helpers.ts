import { replaceWithCel } from "../../fixes/cel-expr";
import type { CelParts } from "../../fixes/to-cel";
import { refsBehind } from "../../values/derived";
import { type Call, faultIn } from "../../values/frame";
import type { CelValue, Fault, Value } from "../../values/types";
import { holdsRef, isRef, plain, stringOf, UNKNOWN } from "../../values/values";

const cel = (parts: readonly Value[], template = false): CelValue => ({ kind: "cel", parts, template });

const grouped = (value: Value): Value[] => (value.kind === "cel" ? [plain("("), value, plain(")")] : [value]);

/** An operand, where a string is a value and not CEL text. */
function operand(value: Value): Value[] {
  if (value.via) return [value];
  if (value.kind === "text") {
    const parts = value.parts.filter((part) => stringOf(part) !== "" || part.via);
    const converted = (part: Value) =>
      part.kind === "plain" && !part.via ? operand({ ...part, value: String(part.value) }) : call("string", [part]);
    return between(parts.map(converted), " + ");
  }
  const text = stringOf(value);
  return text === undefined
    ? grouped(value)
    : [{ ...value, kind: "plain", value: JSON.stringify(text), literal: undefined }];
}

const between = (groups: readonly Value[][], separator: string): Value[] =>
  groups.flatMap((group, index) => (index > 0 ? [plain(separator), ...group] : group));

const call = (name: string, args: readonly Value[]): Value[] => [
  plain(`${name}(`),
  ...between(
    args.map((each) => [each]),
    ", ",
  ),
  plain(")"),
];

const concatenated = (values: readonly Value[]): CelValue => cel(between(values.map(operand), " + "));

/** `Cel.expr` puts parentheses round an expression that more text follows. */
const expression = (parts: readonly Value[]): CelValue =>
  cel(parts.flatMap((part, index) => (index < parts.length - 1 ? grouped(part) : part)));

export function celHelper(name: string, args: readonly Value[]): CelValue {
  const [first = UNKNOWN, second = UNKNOWN, third = UNKNOWN] = args;
  const format = stringOf(first);
  if (["expr", "boolean", "str", "number"].includes(name)) return expression(args);
  if (name === "concat") return concatenated(args);
  if (name === "template" && format !== undefined) {
    // With no `${` in the result, TypeKro takes it for CEL.
    if (!format.includes("%s")) return cel([first], format.includes("${"));
    return cel(
      format.split("%s").flatMap((text, index) => [plain(text), ...args.slice(index + 1, index + 2)]),
      true,
    );
  }
  const isMarked = first.kind === "text" && (holdsRef(first) || first.parts.some(({ via }) => via?.path[0] === "spec"));
  if (name === "template" && args.length === 1 && isMarked) return cel(args, true);
  if (name === "math" && format !== undefined) return cel(call(format, args.slice(1)));
  if (name === "cond")
    return { ...cel([first, plain(" ? "), ...operand(second), plain(" : "), ...operand(third)]), printable: true };
  if (name === "conditional") return expression([first, plain(" ? "), second, plain(" : "), third]);
  if (["has", "min", "max", "size", "string", "int", "double"].includes(name)) return cel(call(name, args));
  if (name === "not" && first.kind === "cel") return cel(call("!", [first]));
  if ((name === "default" || name === "coalesce") && isRef(first)) {
    const steps = first.resource
      ? [first]
      : first.path.map((_, at): Value => ({ ...first, path: first.path.slice(0, at + 1) }));
    const tests = [...steps.map((step) => call("has", [step])), [...call("dyn", [first]), plain(" != null")]];
    return cel([...between(tests, " && "), plain(" ? "), first, plain(" : "), ...operand(second)]);
  }
  // For the rest, only what they read is known.
  return cel([UNKNOWN, ...args]);
}

export function celTag(tag: Value, parts: readonly Value[]): Value | undefined {
  const isCel = tag.kind === "api" && tag.owner === "typekro" && (tag.name === "cel" || tag.name === "Cel.tag");
  return isCel ? concatenated(parts.filter((part) => stringOf(part) !== "" || part.via)) : undefined;
}

/** Some of TypeKro's helpers write other CEL than their names suggest. */
export function celHelperFaults(name: string, { node, args, frame }: Call): Fault[] {
  const [first, second] = args;
  const ref = first?.value;
  const marked = name === "Cel.template" && ref?.kind === "text" && args.length > 1 && holdsRef(ref);
  if (first && marked && args.slice(1).some(({ value }) => isRef(value))) {
    const effect =
      "`Cel.template` leaves TypeKro's raw marker for a reference in its first argument. Give each value a `%s`.";
    return faultIn(frame, {
      kind: "frozen-value",
      node: first.node,
      effect,
      refs: refsBehind(ref),
      loweredInStatus: false,
    });
  }
  const inner =
    name === "Cel.template" &&
    args
      .slice(1)
      .find(({ value }) => value.kind === "cel" && value.template && !value.via && value.parts.some(stringOf));
  if (inner) {
    const effect =
      "`Cel.template` puts another template inside `${…}`, where its text is read as CEL. Write the two as one.";
    return faultIn(frame, { kind: "javascript-in-cel", node: inner.node, effect, refs: [], loweredInStatus: false });
  }
  if (!first || !ref || !isRef(ref) || ref.resource) return [];
  const operand = { code: first.node.getText() };
  const fault = (effect: string, parts: CelParts | undefined) =>
    faultIn(frame, {
      kind: "frozen-value",
      node,
      effect,
      refs: [ref],
      loweredInStatus: false,
      fixes: () => replaceWithCel("Write it with `Cel.expr`", node, parts, name === "Cel.not" ? "boolean" : "string"),
    });
  if (name === "Cel.not" && ref.shape.kind === "boolean") {
    return fault(
      "`Cel.not` of a field gives `!has(…)`, so `false` counts as true.",
      ref.optional ? undefined : ["!", operand],
    );
  }
  const separator = stringOf(second?.value);
  if (name !== "Cel.join" || ref.shape.kind !== "list" || args.length > 2 || !separator?.match(/^[^\w"'[(]+$/))
    return [];
  return fault("`Cel.join` joins pieces of CEL and not a list's items, so kro refuses the RGD.", [
    operand,
    `.join(${JSON.stringify(separator)})`,
  ]);
}
