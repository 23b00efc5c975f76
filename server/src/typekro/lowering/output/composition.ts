import type { Environment } from "../../../cel/environment";
import { trailOf } from "../../values/trail";
import type { CompositionValue, Fault, Value } from "../../values/types";
import { contents, fieldOf, stringOf } from "../../values/values";
import type { render } from "../library/runs";
import type { Composition } from "./model";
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
  const found: Fault[] = [
    ...rendering.resources.flatMap((resource) => resourceFaults(resource, rendering, environment)),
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
    faults: distinct.map(completed),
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

function completed(fault: Fault): Fault {
  // Fixes read the latest value of each expression, which the next composition may overwrite in a shared helper.
  const fixes = fault.fixes?.() ?? [];
  return { ...fault, fixes: () => fixes, related: [...trailOf(fault.refs[0], fault.node), ...(fault.related ?? [])] };
}
