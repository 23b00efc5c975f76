import ts from "typescript";
import { code } from "../../text/words";
import { isLoop } from "../lowering/control-flow/conditions";
import { refsBehind } from "../values/derived";
import { fieldShape, type Shape } from "../values/shape";
import { bare } from "../values/syntax";
import type { Primitive, Ref, Value } from "../values/types";
import { isRef } from "../values/values";
import type { Context } from "./context";
import { joined, type Piece, pieceOf } from "./draft";

const NAME = /^[A-Za-z_]\w*$/;

/** The reference that TypeKro writes for a value. A read of a resource stays one, unless it gives what the source set. */
export function referenceIn(value: Value, context: Context): Ref | undefined {
  const { via } = value;
  if (!via || via.resource?.role === "hoisted" || isReadBack(value, via, context))
    return isRef(value) ? value : undefined;
  return value.kind === "object" && via.path[0] === "metadata" ? undefined : via;
}

/** In a template, only `spec`, and metadata that is a reference or CEL as a whole, are read from the live object. */
function isReadBack({ kind }: Value, { path: [section] }: Ref, { resource, run }: Context): boolean {
  if (!resource || kind === "unknown") return false;
  const isLive = section === "spec" || (section === "metadata" && (kind === "ref" || kind === "cel"));
  return !isLive || !!run?.composition.buildStatus;
}

/** The name that a reference starts with in CEL, and the steps from there. */
function rootOf({ resource, path }: Ref, context: Context): [string | undefined, readonly string[]] {
  if (resource) {
    const isReadable = resource.role !== "hoisted" && !resource.lacksId && !resource.conditions.some(isLoop);
    return [isReadable ? context.ids.get(resource) : undefined, path];
  }
  const item = path.lastIndexOf("$item");
  if (item < 0) return ["schema.spec", path];
  const list = path.slice(0, item).join();
  const loops = context.resource?.faults.length === 0 ? context.resource.conditions.filter(isLoop) : [];
  const over = loops.filter(({ value }) => refsBehind(value).some((each) => each.path.join() === list));
  return [over.length === 1 ? over[0]?.iterator : undefined, path.slice(item + 1)];
}

/** The CEL that reads a reference, with each field's name at the place where the source has it. */
export function pathOf(ref: Ref, context: Context): Piece[] | undefined {
  const [root, steps] = rootOf(ref, context);
  if (!root || !steps.every((step) => /^[\w./-]+$/.test(step))) return undefined;
  let node = ref.trail[0];
  const pieces = steps.toReversed().flatMap((step): Piece[] => {
    const access = node && bare(node);
    const named = access && ts.isPropertyAccessExpression(access) && access.name.text === step;
    if (access && (named || ts.isElementAccessExpression(access))) node = access.expression;
    if (/^\d+$/.test(step)) return [{ text: `[${step}]`, node: access }];
    const note = NAME.test(step)
      ? undefined
      : `TypeKro writes the key ${code(step)} after a dot. Index it in \`Cel.expr\`.`;
    return [
      { ...pieceOf(step, named ? access.name : access), note },
      { text: ".", node: access },
    ];
  });
  return [{ text: root, node }, ...pieces.toReversed()];
}

/** The `has(…)` tests for a field of the spec that may be absent, from its first optional step on. */
export function guardOf({ resource, path }: Ref, { rendering, defaults }: Context): string {
  if (resource || !path.every((step) => NAME.test(step))) return "";
  const tests: string[] = [];
  let shape: Shape | undefined = rendering.spec;
  for (const [index, step] of path.entries()) {
    const field: ReturnType<typeof fieldShape> = shape?.kind === "object" ? fieldShape(shape, step) : undefined;
    const dotted = path.slice(0, index + 1).join(".");
    const optional = (field?.optional || field?.hasDefault) && !defaults.has(dotted);
    if (optional || tests.length > 0) tests.push(`has(schema.spec.${dotted})`);
    shape = field?.shape;
  }
  return tests.join(" && ");
}

/** A reference that is a field's whole value. TypeKro leaves the field out when an optional one is absent. */
export function orOmitted(ref: Ref, context: Context): Piece[] | undefined {
  const guard = context.resource && guardOf(ref, context);
  return guard ? joined(`${guard} ? `, pathOf(ref, context), " : omit()") : pathOf(ref, context);
}

export const presenceOf = ({ path }: Ref): string =>
  path.map((_, index) => `has(schema.spec.${path.slice(0, index + 1).join(".")})`).join(" && ");

/** The constant that `??`, `||` or a default gives an optional field of the spec. */
export const fallbackOf = ({ fallback, optional, resource }: Ref): Primitive =>
  optional && !resource && fallback?.value.kind === "plain" ? (fallback.value.value ?? undefined) : undefined;
