import { either, withFaults } from "../../values/derived";
import { type PlainCall, valuesOf } from "../../values/frame";
import type { Value } from "../../values/types";
import { OPAQUE, plain, UNDEFINED, UNKNOWN } from "../../values/values";
import { factoryOf } from "../factories";
import { callUnknown } from "../placeholders/unknown-call";
import { celHelper, celHelperFaults } from "./cel-helpers";
import { makeResource } from "./resources";
import { useSingleton } from "./singleton";

export const ENTRY_POINTS = ["kubernetesComposition", "toResourceGraph"];

/** What an import from one of TypeKro's entry points gives. Without a name, the module itself. */
export function typeKroExport(library: string, name: string | undefined): Value {
  const prefix = library === "typekro/simple" && name !== "simple" ? ["simple"] : [];
  return { kind: "api", owner: "typekro", name: [...prefix, ...(name ? [name] : [])].join(".") };
}

/** One of TypeKro's own functions. */
export function callTypeKro(callee: Value & { kind: "api" }, call: PlainCall): Value {
  const { name } = callee;
  const { node, frame } = call;
  const args = valuesOf(call);
  const [first = UNDEFINED, build = UNKNOWN, third = UNDEFINED, fourth = UNDEFINED] = args;
  const factory = factoryOf(callee);
  if (factory) return makeResource(factory, call);
  if (name.startsWith("Cel."))
    return withFaults({ ...celHelper(name.slice("Cel.".length), args), node }, celHelperFaults(name, call));
  const shared = /^singleton(\.use)?$/.test(name) && useSingleton(call);
  if (shared) return shared;
  if (name === "isKubernetesRef") return isOfKind(first, "ref");
  if (name === "isCelExpression") return isOfKind(first, "cel");
  if (!ENTRY_POINTS.includes(name)) {
    callUnknown(call);
    return OPAQUE;
  }
  const rest = name === "toResourceGraph" ? { buildStatus: third, options: fourth } : { options: third };
  const composition = { kind: "composition", node, definition: first, build, ...rest } as const;
  frame.machine.defined.push({ composition, loading: frame.loading });
  return composition;
}

function isOfKind(value: Value, kind: Value["kind"]): Value {
  if (value.kind === "either") return either(value.options.map((option) => isOfKind(option, kind)));
  return value.kind === "unknown" ? OPAQUE : plain(value.kind === kind);
}
