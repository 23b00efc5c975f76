import type { Environment } from "../cel/environment";
import { writtenCel } from "./cel-text";
import type { Found } from "./faults";
import type { Made, Rendering } from "./frame";
import { namespaceDependencies, namespaceInCel, namespaceNamesakes, namespaceReads } from "./hoisting";
import { piecesOf, templateValues } from "./leaves";
import { nameFaults, resourceNamed } from "./names";
import { type Entry, slipsOf, type Value } from "./values";

/** The values whose text kro will read: the whole, and each `Cel.expr` inside it. */
export const celBearers = (value: Value): Value[] =>
  piecesOf(value).filter((piece) => (piece === value || piece.kind === "cel") && !piece.via);

/** All that is wrong with one resource, from what went into it. */
export function resourceFaults(resource: Made, rendering: Rendering, environment: Environment): Found[] {
  // TypeKro makes a Namespace by running the function again on an instance's real spec, so any JavaScript works there.
  if (resource.role === "hoisted") return [];
  const position = { rendering, resource };
  const faultsOf = (entry: Entry, inCondition: boolean): Found[] => {
    const written = celBearers(entry.value).flatMap((each) => writtenCel(each, entry.node, environment) ?? []);
    const hoisted = written
      .flatMap(({ chains }) => chains ?? [])
      .flatMap((chain) => {
        const target = resourceNamed(chain[0].text, position);
        return target?.role === "hoisted" ? namespaceInCel(chain, target, inCondition) : [];
      });
    const slips = piecesOf(entry.value)
      .flatMap(slipsOf)
      .filter(({ patched }) => !patched);
    const reads = namespaceReads(entry, inCondition);
    return [...slips, ...reads, ...hoisted, ...written.flatMap((each) => nameFaults(each, position))];
  };
  const values = templateValues(resource);
  const conditioned =
    (resource.includeWhen.length > 0 || resource.handedOn) &&
    resource.guards.every(({ taken, nature }) => taken !== false && nature !== "loop");
  return [
    // An explicit condition stands in for an `if` that is not lowered.
    ...resource.slips.filter(({ kind }) => !(conditioned && kind === "unlowered-condition")),
    ...values.flatMap((entry) => faultsOf(entry, false)),
    ...resource.includeWhen.flatMap((entry) => faultsOf(entry, true)),
    ...namespaceDependencies(resource, rendering),
    ...namespaceNamesakes(
      values.map(({ value }) => value),
      rendering,
    ),
  ];
}
