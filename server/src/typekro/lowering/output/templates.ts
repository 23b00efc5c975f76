import type { Environment } from "../../../cel/environment";
import { unsafeFix } from "../../../text/finding";
import { itemsInCel, optionalItemReads } from "../../fixes/optional-items";
import { faultsOf } from "../../values/derived";
import { celSources, piecesOf, templateValues } from "../../values/paths";
import { quote } from "../../values/places";
import type { Condition, Entry, Fault, Rendering, Resource } from "../../values/types";
import { celTextsIn } from "./cel-text";
import { namespaceDependencies, namespaceIdClashes, namespaceInCel, namespaceReads } from "./hoisting";
import { nameFaults, resourceNamed } from "./names";

function optionalItemFault(resource: Resource, loop: Condition): Fault[] {
  const reads = optionalItemReads(resource, loop);
  const effect = `${quote(loop.test)} is optional, so where a field is just its item, TypeKro writes \`has(${loop.iterator})\`, which kro refuses.`;
  const fixes = () => unsafeFix("Read the item with `Cel.expr`", itemsInCel(reads, loop));
  return reads.slice(0, 1).map(({ node, ref }) => ({ kind: "javascript-in-cel", node, effect, refs: [ref], fixes }));
}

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
    ...(resource.faults.length === 0 ? resource.conditions.flatMap((loop) => optionalItemFault(resource, loop)) : []),
    ...values.flatMap((entry) => entryFaults(entry, false)),
    ...resource.includeWhen.flatMap((entry) => entryFaults(entry, true)),
    ...namespaceDependencies(resource, rendering),
    ...namespaceIdClashes(values, rendering),
  ];
}
