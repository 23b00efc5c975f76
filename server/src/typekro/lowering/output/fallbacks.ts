import ts from "typescript";
import { code } from "../../../text/words";
import { celFix } from "../../fixes/cel-expr";
import { faultsOf } from "../../values/derived";
import type { Machine } from "../../values/frame";
import { type Located, templateValues } from "../../values/paths";
import { quote } from "../../values/places";
import { type Field, fieldShape, type Shape } from "../../values/shape";
import { isInside } from "../../values/syntax";
import type { Fault, Ref, Rendering, Resource, Run } from "../../values/types";
import { holdsRef, isRef, refName, soleOf } from "../../values/values";
import { isTestedInText } from "../control-flow/conditions";

// TypeKro finds a fallback in the composition's own text, or by rendering again without the optional fields and
// comparing each field that holds nothing but a reference. Mirrors src/core/serialization/schema.ts in TypeKro.

export type Placed = Located & { readonly resource: Resource };

/** All that goes into the RGD's templates. */
export const placedValues = ({ resources }: Rendering): Placed[] =>
  resources
    .filter(({ role }) => role !== "hoisted")
    .flatMap((resource) => templateValues(resource).map(({ value, node, path }) => ({ value, node, path, resource })));

export const fieldsWithDefaults = (placed: readonly Placed[]): Set<string> =>
  new Set(placed.flatMap((each) => fieldWithDefault(each, each.resource) ?? []));

/** The fallbacks that reach a template and that TypeKro does not find. */
export function lostFallbacks(placed: readonly Placed[], spec: Shape, machine: Machine): Fault[] {
  const defaulted = fieldsWithDefaults(placed);
  return placed.flatMap(({ value, resource }) =>
    (value.kind === "text" ? value.parts : [value]).filter(isRef).flatMap((ref): Fault[] => {
      if (ref.resource || ref.via || faultsOf(ref).length > 0 || resource.run?.outer) return [];
      const isFound = defaulted.has(refName(ref)) || isTestedInText(ref, resource);
      const [node, effect] = [(ref.fallback ?? ref.replaced)?.node, whyLost(ref, spec, isFound)];
      const fixes = () => (node && ref.fallback ? celFix(node, machine) : []);
      return node && effect ? [{ kind: "frozen-choice", node, effect, refs: [ref], fixes }] : [];
    }),
  );
}

function whyLost(ref: Ref, spec: Shape, isFound: boolean): string | undefined {
  const { fallback, replaced, optional, defaulted, path } = ref;
  const without = `an instance without ${code(refName(ref))}`;
  if (fallback && defaulted && isEntry(ref, spec))
    return `TypeKro writes no fallback for an entry of a map or a list, so ${without} fails.`;
  if (!optional || isFound || !hasNoDefault(ref, spec)) return undefined;
  // When it renders again, it leaves out the objects round a nested field, and so their spread has no keys.
  if (!fallback)
    return replaced && path.length === 1
      ? `The spread has a key for each field of the spec, so ${without} does not get ${quote(replaced.node)}.`
      : undefined;
  return defaulted
    ? `TypeKro finds a fallback on the spec in the composition's own text, or a constant one that is a field's whole value. ${quote(fallback.node)} is neither, so ${without} fails or gets nothing.`
    : undefined;
}

/** The field for which this value gives the schema a default. */
function fieldWithDefault({ value, path }: Located, { additions }: Resource): string | undefined {
  const ref = soleOf(value);
  if (!isRef(ref) || ref.resource) return undefined;
  // A factory that is not known may have a fallback of its own.
  const isKept = ref.defaulted && !(ref.fallback?.value.kind === "text" && holdsRef(ref.fallback.value));
  return isKept || !additions || additions[path.join(".")] !== undefined ? refName(ref) : undefined;
}

export function fieldsOn({ path }: Ref, spec: Shape): (Field | undefined)[] {
  const fields: (Field | undefined)[] = [];
  for (const key of path) fields.push(fieldShape(fields.at(-1)?.shape ?? spec, key));
  return fields;
}

export const hasNoDefault = (ref: Ref, spec: Shape): boolean =>
  fieldsOn(ref, spec).every((field) => field?.source && !field.hasDefault);

function isEntry(ref: Ref, spec: Shape): boolean {
  const holders = fieldsOn(ref, spec).slice(0, -1);
  const kind = holders.at(-1)?.shape.kind;
  const isSpecific = ref.shape.kind !== "unknown" && ref.path.at(-1) !== "$item";
  return (kind === "map" || kind === "list") && isSpecific && holders.every((field) => field && !field.optional);
}

/** Whether the fallback is an operator in the text of the composition's function. */
export function isFallbackWritten({ fallback }: Ref, run: Run | undefined): boolean {
  const build = run?.composition.build;
  return (
    !!fallback &&
    build?.kind === "function" &&
    ts.isBinaryExpression(fallback.node) &&
    isInside(fallback.node, build.node)
  );
}
