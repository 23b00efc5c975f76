import ts from "typescript";
import type { Environment } from "../../../cel/environment";
import { unsafeFix } from "../../../text/finding";
import { celFix } from "../../fixes/cel-expr";
import { itemsInCel, optionalItemReads } from "../../fixes/optional-items";
import { faultsOf } from "../../values/derived";
import type { Machine } from "../../values/frame";
import { celSources, manifestValues, piecesOf, templateValues } from "../../values/paths";
import { quote } from "../../values/places";
import { findVariable } from "../../values/scope";
import {
  bare,
  descendants,
  isFunction,
  isNamed,
  isVariable,
  mentions,
  operatorOf,
  resultOf,
} from "../../values/syntax";
import type { Condition, Entry, Fault, Rendering, Resource } from "../../values/types";
import { celAsText } from "./cel-templates";
import { celTextsIn } from "./cel-text";
import { foreignDependencies, foreignReads } from "./foreign";
import { namespaceDependencies, namespaceIdClashes, namespaceInCel, namespaceReads } from "./hoisting";
import { nameFaults, resourceNamed, unknownDependencies } from "./names";
import { secretFaults } from "./secrets";

function optionalItemFault(resource: Resource, loop: Condition): Fault[] {
  const reads = optionalItemReads(resource, loop);
  const effect = `${quote(loop.test)} is optional, so where a field is just its item, TypeKro writes \`has(${loop.iterator})\`, which kro refuses.`;
  const fixes = () => unsafeFix("Read the item with `Cel.expr`", itemsInCel(reads, loop));
  return reads.slice(0, 1).map(({ node, ref }) => ({ kind: "javascript-in-cel", node, effect, refs: [ref], fixes }));
}

/** TypeKro renders again to find what an optional field changes in a template, but not in `withIncludeWhen`. */
function frozenPresence({ value, node }: Entry, machine: Machine): Fault[] {
  const ref = value.kind === "plain" && faultsOf(value).length === 0 ? value.tests?.ref : undefined;
  if (!ref?.optional) return [];
  const effect = `${quote(node)} is computed once, on a placeholder, so \`includeWhen\` is the same for every instance.`;
  return [{ kind: "frozen-value", node, effect, refs: [ref], fixes: () => celFix(node, machine) }];
}

/** TypeKro writes a boolean as bare text, where kro takes only an expression. */
function constantCondition({ value, node }: Entry): Fault[] {
  if (value.kind !== "plain" || typeof value.value !== "boolean" || value.via || faultsOf(value).length > 0) return [];
  const effect = `TypeKro writes this condition as the text \`${value.value}\`, which is no expression, so kro refuses the RGD. Put a condition that is known at build time in an \`if\`.`;
  return [{ kind: "frozen-value", node, effect, refs: [] }];
}

function dateFault({ value, node }: Entry): Fault[] {
  const made = bare(node);
  if (value.kind !== "unknown" || !ts.isNewExpression(made) || !isNamed(made.expression, "Date")) return [];
  const effect = "TypeKro cannot write a `Date` into a manifest, so rendering throws. Give it a string.";
  return [{ kind: "frozen-value", node, effect, refs: [], rejected: true }];
}

/** TypeKro copies the text of the callback, and knows only its parameter. */
function readinessFault({ value }: Entry): Fault[] {
  // Anything but a function, a reference or CEL is written as it was computed.
  if (value.kind !== "function") return value.kind === "plain" ? [...faultsOf(value)] : [];
  const body = resultOf(value.node);
  const [parameter] = value.node.parameters;
  const foreign = !body
    ? value.node.body
    : parameter && !ts.isIdentifier(parameter.name)
      ? parameter.name
      : descendants(body).find((each) => operatorOf(each) === "??" || each.kind === ts.SyntaxKind.QuestionDotToken);
  if (foreign || !body) {
    const effect = `TypeKro copies ${quote(foreign ?? value.node)} into \`readyWhen\`, where it is not CEL, so kro refuses the RGD.`;
    return [{ kind: "javascript-in-cel", node: foreign ?? value.node, effect, refs: [] }];
  }
  const isParameter = (name: ts.Identifier) =>
    !!ts.findAncestor(name, (each) =>
      each === value.node.parent
        ? "quit"
        : isFunction(each) && each.parameters.some((parameter) => mentions(parameter.name, name.text)),
    );
  const node = descendants(body).find(
    (each) => isVariable(each) && !isParameter(each) && findVariable(value.scope, each.text),
  );
  const effect =
    node &&
    `TypeKro copies the name ${quote(node)} into \`readyWhen\`, which may read only its own resource, so kro refuses the RGD.`;
  return effect ? [{ kind: "javascript-in-cel", node, effect, refs: [] }] : [];
}

/** All that is wrong with one resource, from what went into it. */
export function resourceFaults(
  resource: Resource,
  rendering: Rendering,
  machine: Machine,
  environment: Environment,
): Fault[] {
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
      .flatMap((piece) => (piece.kind === "either" ? [piece, ...piece.options] : piece))
      .flatMap(faultsOf)
      .filter(({ loweredInTemplates }) => !loweredInTemplates);
    const asText = inCondition ? [] : celAsText(entry.value);
    const reads = [
      ...namespaceReads(entry, inCondition),
      ...foreignReads(piecesOf(entry.value), entry.node, rendering),
    ];
    return [...faults, ...asText, ...reads, ...hoisted, ...celTexts.flatMap((each) => nameFaults(each, position))];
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
    ...resource.includeWhen.flatMap((entry) => frozenPresence(entry, machine)),
    ...resource.includeWhen.flatMap(constantCondition),
    ...(resource.role === "owned" && resource.additions ? manifestValues(resource).flatMap(dateFault) : []),
    ...resource.readyWhen.flatMap(readinessFault),
    ...namespaceDependencies(resource, rendering),
    ...unknownDependencies(resource, rendering),
    ...foreignDependencies(resource, rendering),
    ...secretFaults(resource, machine, environment),
    ...namespaceIdClashes(values, rendering),
  ];
}
