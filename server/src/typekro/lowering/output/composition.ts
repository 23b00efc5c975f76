import type { Environment } from "../../../cel/environment";
import { nameFunctionFix } from "../../fixes/rewrites";
import { isInside, isParsed } from "../../values/syntax";
import { trailOf } from "../../values/trail";
import type { CompositionValue, Fault, Value } from "../../values/types";
import { contents, fieldOf, stringOf } from "../../values/values";
import type { render } from "../library/runs";
import { absentFieldFaults } from "./absent-fields";
import { lostFallbacks, placedValues } from "./fallbacks";
import type { Composition } from "./model";
import { specFieldFaults } from "./spec-fields";
import { specUsesOf } from "./spec-uses";
import { statusFaults } from "./status";
import { resourceFaults } from "./templates";
import { calleePlace, topologyOf } from "./topology";

export function describeComposition(
  composition: CompositionValue,
  { run, status, machine }: ReturnType<typeof render>,
  environment: Environment,
): Composition {
  const { rendering } = run;
  const placed = placedValues(rendering);
  const found: Fault[] = [
    ...specFieldFaults(rendering.spec, composition.node.expression),
    ...rendering.resources.flatMap((resource) => resourceFaults(resource, rendering, machine, environment)),
    ...lostFallbacks(placed, rendering.spec, machine),
    ...absentFieldFaults(placed, run, machine),
    ...rendering.faults,
    ...statusFaults(status, run, machine, environment),
  ];
  // One operation gives one fault, however many fields and resources it reaches.
  const distinct = found.filter(
    (each, index) =>
      found.findIndex(({ node, range }) => node === each.node && range?.start === each.range?.start) === index,
  );
  const option = (name: string) => fieldOf(composition.options, name);
  const flag = (value: Value | undefined) =>
    value?.kind === "plain" && typeof value.value === "boolean" ? value.value : undefined;
  const modes = option("supportedModes");
  return {
    graph: topologyOf(composition, rendering, environment),
    faults: distinct.map((fault) => completed(withUnreadFunction(fault, composition))),
    specUses: rendering.resources.flatMap(specUsesOf),
    nested: rendering.nested.map(({ composition: inner, argument }) => ({
      place: calleePlace(inner),
      constants: [...(argument.kind === "object" ? argument.entries : [])].flatMap(([key, { value }]) =>
        isConstant(value) ? key : [],
      ),
    })),
    directOnly:
      modes?.kind === "list" &&
      modes.items.length > 0 &&
      modes.items.every(({ value }) => stringOf(value) === "direct"),
    allowStructuralSpecDependence: flag(option("allowStructuralSpecDependence")) ?? false,
    allowLiteralStatus: flag(option("allowLiteralStatus")),
  };
}

const isConstant = (value: Value): boolean =>
  contents(value).every(({ kind }) => ["plain", "object", "list"].includes(kind));

/** Says so where the fault may come only from a function whose text TypeKro cannot parse. */
function withUnreadFunction(fault: Fault, { build, buildStatus }: CompositionValue): Fault {
  const read = buildStatus ?? build;
  const needsText =
    fault.kind.startsWith("unlowered-") ||
    (fault.kind === "dropped-field" && fault.refs.some(({ resource }) => resource));
  if (!needsText || read.kind !== "function" || isParsed(read) || !isInside(fault.node, read.node)) return fault;
  const effect = `${fault.effect} TypeKro reads the text of an arrow function or a named \`function\`, and not of a method, a bound function or one with no name.`;
  return { ...fault, effect, fixes: () => [...nameFunctionFix(read), ...(fault.fixes?.() ?? [])] };
}

function completed(fault: Fault): Fault {
  // Fixes read the latest value of each expression, which the next composition may overwrite in a shared helper.
  const fixes = fault.fixes?.() ?? [];
  return { ...fault, fixes: () => fixes, related: [...trailOf(fault.refs[0], fault.node), ...(fault.related ?? [])] };
}
