import type { Environment } from "../../../cel/environment";
import { faultsOf } from "../../values/derived";
import { celSources, piecesOf, templateValues } from "../../values/paths";
import type { Entry, Fault, Rendering, Resource } from "../../values/types";
import { celTextsIn } from "./cel-text";
import { namespaceDependencies, namespaceIdClashes, namespaceInCel, namespaceReads } from "./hoisting";
import { nameFaults, resourceNamed } from "./names";

/** All that is wrong with one resource, from what went into it. */
export function resourceFaults(resource: Resource, rendering: Rendering, environment: Environment): Fault[] {
  // TypeKro makes a Namespace by running the function again on an instance's real spec, so any JavaScript works there.
  if (resource.role === "hoisted") return [];
  const position = { rendering, resource };
  const entryFaults = (entry: Entry, inCondition: boolean): Fault[] => {
    const celTexts = celSources(entry.value).flatMap((each) => celTextsIn(each, entry.node, environment) ?? []);
    const hoisted = celTexts
      .flatMap(({ chains }) => chains ?? [])
      .flatMap((chain) => {
        const target = resourceNamed(chain[0].text, position);
        return target?.role === "hoisted" ? namespaceInCel(chain, target, inCondition) : [];
      });
    const faults = piecesOf(entry.value)
      .flatMap(faultsOf)
      .filter(({ loweredInTemplates }) => !loweredInTemplates);
    const reads = namespaceReads(entry, inCondition);
    return [...faults, ...reads, ...hoisted, ...celTexts.flatMap((each) => nameFaults(each, position))];
  };
  const values = templateValues(resource);
  const conditioned =
    (resource.includeWhen.length > 0 || resource.escaped) &&
    resource.conditions.every(({ taken, category }) => taken !== false && category !== "loop");
  return [
    // An explicit condition stands in for an `if` that is not lowered.
    ...resource.faults.filter(({ kind }) => !(conditioned && kind === "unlowered-condition")),
    ...values.flatMap((entry) => entryFaults(entry, false)),
    ...resource.includeWhen.flatMap((entry) => entryFaults(entry, true)),
    ...namespaceDependencies(resource, rendering),
    ...namespaceIdClashes(values, rendering),
  ];
}
