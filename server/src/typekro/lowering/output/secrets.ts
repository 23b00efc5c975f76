import ts from "typescript";
import type { Environment } from "../../../cel/environment";
import { constantNamed } from "../../fixes/to-cel";
import { faultsOf } from "../../values/derived";
import type { Machine } from "../../values/frame";
import { piecesOf } from "../../values/paths";
import { bare, chainRoot, isNamed } from "../../values/syntax";
import type { Entry, Fault, Ref, Resource, Run, Value } from "../../values/types";
import { contents, fieldOf, isNullish, isRef, optionsOf, stringOf, truthOf } from "../../values/values";
import { inlineSecret } from "../library/resources";
import { celTextsIn } from "./cel-text";
import { isFallbackWritten } from "./fallbacks";

// TypeKro writes no Secret value into an RGD. Mirrors `classifySecretLeaf` in core/planning/planner.ts.

export function secretFaults(
  { gvk, role, manifest, escaped, run }: Resource,
  machine: Machine,
  environment: Environment,
): Fault[] {
  if (gvk?.kind !== "Secret" || role !== "owned" || escaped) return [];
  const entries = ["data", "stringData"].flatMap((section) => {
    const map = fieldOf(manifest, section);
    return map?.kind === "object" && !map.via ? [...map.entries].filter(([key]) => !key.startsWith("\0")) : [];
  });
  return entries.flatMap(([key, entry]) => {
    const { value } = entry;
    if (contents(value).some((each) => faultsOf(each).length > 0)) return [];
    if (piecesOf(value).some((each) => isRef(each) && hasFallback(each, run)))
      return inlineSecret(key, entry, "has a fallback");
    return isFixed(entry, machine, environment) ? inlineSecret(key, entry) : [];
  });
}

const hasFallback = (ref: Ref, run: Run | undefined): boolean =>
  ref.optional && !!ref.fallback && !isNullish(ref.fallback.value) && !run?.outer && isFallbackWritten(ref, run);

/** Whether it surely holds no reference. */
function isFixed({ value, node }: Entry, machine: Machine, environment: Environment): boolean {
  if (value.via?.path[0] === "spec" || value.status) return false;
  const inner = bare(node);
  if (ts.isConditionalExpression(inner) && (value.kind === "unknown" || isRef(value)))
    return runsConstant(inner, machine);
  const isInert = (piece: Value) =>
    !piece.via &&
    (piece.kind === "cel"
      ? !!celTextsIn(piece, node, environment)?.every(({ chains }) => chains?.length === 0)
      : piece.kind === "plain" || piece.kind === "text" || (piece.kind === "unknown" && !piece.opaque));
  return optionsOf(value).every((option) => {
    if (option.kind === "plain") return !isNullish(option);
    return piecesOf(option).every(isInert) && (option.kind !== "unknown" || comesFromRuntime(node, machine));
  });
}

/** TypeKro looks at each arm that runs, before it writes the ternary as CEL. It runs both for an optional field. */
function runsConstant({ condition, whenTrue, whenFalse }: ts.ConditionalExpression, { values }: Machine): boolean {
  const test = values.get(condition);
  const truth = test && truthOf(test);
  if (!test || truth === undefined) return false;
  const arms = isRef(test) && test.optional ? [whenTrue, whenFalse] : [truth ? whenTrue : whenFalse];
  return arms.some((arm) => stringOf(values.get(arm)) !== undefined && !values.get(arm)?.via);
}

/** As `process.env.TOKEN` and `Buffer.from('a').toString('base64')` do. Another package's function may give CEL. */
function comesFromRuntime(source: ts.Node, machine: Machine): boolean {
  const seen = new Set<ts.Node>();
  for (let node: ts.Node | undefined = source; node && !seen.has(node); ) {
    seen.add(node);
    const root = chainRoot(bare(node));
    const value = machine.values.get(root);
    if (isNamed(root, "process")) return true;
    if (value?.kind === "api") return value.owner === "global";
    if (ts.isCallExpression(root)) node = root.expression;
    else if (ts.isBinaryExpression(root)) node = root.left;
    else node = ts.isIdentifier(root) ? constantNamed(root) : undefined;
  }
  return false;
}
