import ts from "typescript";
import { code } from "../../../text/words";
import { refsBehind, unknownFrom } from "../../values/derived";
import { type Call, type Frame, mayAddResources, valuesOf } from "../../values/frame";
import { quote } from "../../values/places";
import { bare, calleeName, calleeOf, calleeText, chainRoot } from "../../values/syntax";
import type { Value } from "../../values/types";
import { contents, isRef, refName } from "../../values/values";

export const RESOURCE_METHODS = /^(with(IncludeWhen|ReadyWhen|ReadinessEvaluator)|dependsOn)$/;

/** Code that is not followed may make resources, and may change what it is given. */
export function callUnknown(call: Call): Value {
  mayAddResources(call.frame);
  for (const each of valuesOf(call).flatMap(contents)) if ("identity" in each) each.identity.open = true;
  for (const each of valuesOf(call)) if (each.kind === "resource") each.resource.escaped = true;
  return notFollowed(valuesOf(call), call);
}

/** The result of a call that is not followed. If it was given anything that could go wrong there, that is noted. */
export function notFollowed(inputs: readonly Value[], { node, frame }: Call): Value {
  const all = inputs.flatMap(contents);
  const [refs, callee] = [
    [...all.filter(isRef), ...all.filter(({ faults }) => faults?.length).flatMap(refsBehind)],
    bare(calleeOf(node)),
  ];
  const resource = all.find((each) => each.kind === "resource")?.resource;
  const given = refs[0] ? refName(refs[0]) : resource && (resource.id ?? "a resource");
  const isCallback = inputs.some(({ kind }) => kind === "function");
  if ((given || isCallback) && !RESOURCE_METHODS.test(calleeText(node))) {
    const isName = ts.isIdentifier(chainRoot(callee)) || callee.kind === ts.SyntaxKind.SuperKeyword;
    const at = isName ? callee : (calleeName(node) ?? callee);
    const what = given ? `what it does with ${code(given)}` : "the function that it is given";
    noteUnchecked(
      at,
      `${code(at.getText().replace(/\n.*/s, "…"))} is not followed, so ${what} was not checked.`,
      frame,
    );
  }
  return unknownFrom(inputs);
}

/** For a write to a member of `holder`, an object that is not known. */
export function noteStored(value: Value, holder: ts.Node, frame: Frame): void {
  const [ref] = refsBehind(value);
  if (ref)
    noteUnchecked(
      holder,
      `${quote(holder)} is not followed, so what it does with ${code(refName(ref))} was not checked.`,
      frame,
    );
}

export function noteUnchecked(node: ts.Node, effect: string, { run }: Pick<Frame, "run">): void {
  run?.rendering.faults.push({ kind: "not-followed", node, effect, refs: [] });
}
