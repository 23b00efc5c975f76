import { replaceWithCel } from "../../fixes/cel-expr";
import type { CelParts } from "../../fixes/to-cel";
import { type Call, faultIn } from "../../values/frame";
import type { Fault, Value } from "../../values/types";
import { isRef, plain, stringOf, UNKNOWN } from "../../values/values";

const cel = (parts: readonly Value[], template = false): Value => ({ kind: "cel", parts, template });

/** An operand, where a string is a value and not CEL text. */
const operand = (value: Value): Value[] => {
  if (value.kind === "text") return [plain("("), ...joined(value.parts, " + "), plain(")")];
  return [
    stringOf(value) === undefined
      ? value
      : { ...value, kind: "plain", value: JSON.stringify(stringOf(value)), literal: undefined },
  ];
};

const joined = (values: readonly Value[], separator: string): Value[] =>
  values.flatMap((value, index) => [...(index > 0 ? [plain(separator)] : []), ...operand(value)]);

export function celHelper(name: string, args: readonly Value[]): Value {
  if (["expr", "boolean", "str", "number"].includes(name)) return cel(args);
  if (name === "concat") return cel(joined(args, " + "));
  const [first, ...values] = args;
  const format = stringOf(first);
  if (name === "template" && format !== undefined) {
    if (!format.includes("%s")) return cel(first ? [first] : [], true);
    return cel(
      format.split("%s").flatMap((text, index) => [plain(text), ...values.slice(index, index + 1)]),
      true,
    );
  }
  // `has`, `not` and `conditional` take a string as CEL text. For the rest, only what they read matters here.
  const takesText = ["has", "not", "conditional", "template"].includes(name);
  if (takesText && args.some((each) => each.kind === "text" || stringOf(each) !== undefined))
    return cel([UNKNOWN, ...args]);
  return cel([plain(`${name}(`), ...joined(args, ", "), plain(")")]);
}

export function celTag(tag: Value, parts: readonly Value[]): Value | undefined {
  const isCel = tag.kind === "api" && tag.owner === "typekro" && (tag.name === "cel" || tag.name === "Cel.tag");
  return isCel ? cel(joined(parts, " + ")) : undefined;
}

/** Two of TypeKro's helpers write other CEL than their names suggest. */
export function celHelperFaults(name: string, { node, args, frame }: Call): Fault[] {
  const [first, second] = args;
  const ref = first?.value;
  if (!first || !ref || !isRef(ref) || ref.resource) return [];
  const operand = { code: first.node.getText() };
  const fault = (effect: string, parts: CelParts | undefined) =>
    faultIn(frame, {
      kind: "frozen-value",
      node,
      effect,
      refs: [ref],
      loweredInStatus: false,
      fixes: () => replaceWithCel("Write it with `Cel.expr`", node, parts),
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
