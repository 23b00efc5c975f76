import { type Call, callUnknown, valuesOf } from "./calls";
import { factoryOf } from "./factories";
import { replaceWithCel } from "./fixes";
import { slipIn } from "./frame";
import { makeResource } from "./resources";
import type { Parts } from "./to-cel";
import {
  either,
  isRef,
  OPAQUE,
  plain,
  type Slip,
  stringOf,
  UNDEFINED,
  UNKNOWN,
  unknownFrom,
  type Value,
  withSlips,
} from "./values";

/** One of TypeKro's own functions. */
export function callTypeKro(callee: Value & { kind: "api" }, call: Call): Value {
  const { name } = callee;
  const { node, frame } = call;
  const args = valuesOf(call);
  const [first = UNDEFINED, build = UNKNOWN, third = UNDEFINED, fourth = UNDEFINED] = args;
  const factory = factoryOf(callee);
  if (factory) return makeResource(factory, call);
  if (name.startsWith("Cel.")) return withSlips(celHelper(name.slice("Cel.".length), args), helperTrap(name, call));
  if (name === "isKubernetesRef") return isOfKind(first, "ref");
  if (name === "isCelExpression") return isOfKind(first, "cel");
  if (name !== "kubernetesComposition" && name !== "toResourceGraph") {
    callUnknown(call);
    return OPAQUE;
  }
  const rest = name === "toResourceGraph" ? { buildStatus: third, options: fourth } : { options: third };
  const composition = { kind: "composition", node, definition: first, build, ...rest } as const;
  frame.machine.defined.push({ composition, loading: frame.loading });
  return composition;
}

/** Two of TypeKro's helpers write other CEL than their names suggest. */
function helperTrap(name: string, { node, args: [first, second], frame }: Call): Slip[] {
  const ref = first?.value;
  if (!first || !ref || !isRef(ref) || ref.resource) return [];
  const operand = { code: first.node.getText() };
  const trap = (effect: string, parts: Parts | undefined) =>
    slipIn(frame, {
      kind: "frozen-value",
      node,
      effect,
      refs: [ref],
      translated: false,
      fixes: () => replaceWithCel("Write it with `Cel.expr`", node, parts),
    });
  if (name === "Cel.not" && ref.shape.kind === "boolean") {
    return trap(
      "`Cel.not` of a field gives `!has(…)`, so `false` counts as true.",
      ref.optional ? undefined : ["!", operand],
    );
  }
  const separator = stringOf(second?.value);
  if (
    name !== "Cel.join" ||
    ref.shape.kind !== "list" ||
    node.arguments.length > 2 ||
    !separator?.match(/^[^\w"'[(]+$/)
  )
    return [];
  return trap("`Cel.join` joins pieces of CEL and not a list's items, so kro refuses the RGD.", [
    operand,
    `.join(${JSON.stringify(separator)})`,
  ]);
}

function isOfKind(value: Value, kind: Value["kind"]): Value {
  if (value.kind === "either") return either(value.options.map((option) => isOfKind(option, kind)));
  return value.kind === "unknown" ? OPAQUE : plain(value.kind === kind);
}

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

function celHelper(name: string, args: readonly Value[]): Value {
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

export function celTag(tag: Value, parts: readonly Value[]): Value {
  const isCel = tag.kind === "api" && tag.owner === "typekro" && (tag.name === "cel" || tag.name === "Cel.tag");
  return isCel ? cel(joined(parts, " + ")) : unknownFrom(parts);
}

export function resourceMethod(handle: Value & { kind: "resource" }, name: string, { args }: Call): Value {
  if (name === "withIncludeWhen") handle.resource.includeWhen.push(...args);
  else if (name === "dependsOn") handle.resource.dependsOn.push(...args);
  else if (!name.startsWith("with")) return OPAQUE;
  return handle;
}
