import ts from "typescript";
import { code } from "../../../text/words";
import { quote, relatedAt } from "../../values/places";
import { calleeName, calleeText, isFunction, isInside, literalId, mentions, wrapped } from "../../values/syntax";
import type { Fault, Run } from "../../values/types";
import { STUBBED_CALLEES } from "../versions";
import { readingOf } from "./reading";

/** TypeKro adds an empty resource for each factory call that it finds in the text, and that never ran. */
export function stubFaults(run: Run): Fault[] {
  const { rendering, composition } = run;
  const { resources, faults, open } = rendering;
  if (composition.buildStatus || composition.build.kind !== "function") return [];
  const build = composition.build.node;
  return [...readingOf(run)].flatMap(([call, around]): Fault[] => {
    const [id, callee] = [literalId(call), calleeText(call)];
    const hasStub = STUBBED_CALLEES.has(callee) || resources.some(({ gvk }) => gvk?.kind === callee);
    const made = resources.some((each) => each.node === call || (each.id === id && each.run === run));
    const mayRun = open && ts.findAncestor(call, isFunction) !== build;
    if (!hasStub || callee === "Namespace") return [];
    if (made || mayRun || rendering.reached.has(call)) return environmentNotes(call, run);
    const branch = around.findLast((test) => !mentions(test, run.specName)) ?? around.at(-1);
    const inTernary = branch && ts.isConditionalExpression(wrapped(branch).parent) && !mentions(branch, run.specName);
    if (inTernary || faults.some(({ node }) => around.some((test) => isInside(node, test)))) return [];
    const node = branch ?? ts.findAncestor(call, ts.isSwitchStatement)?.expression ?? calleeName(call) ?? call;
    const cause = isInside(node, call) ? "This call never runs" : `${quote(node)} keeps this factory from running`;
    const effect = `${cause}, but TypeKro finds it in the function's text and adds ${code(id ?? "")} to the RGD as an empty template.`;
    const related = [relatedAt(calleeName(call) ?? call, "The factory is called here.")];
    return [{ kind: "skipped-factory", node, effect, refs: [], related }];
  });
}

/** Whether a factory behind a test of the environment runs is known only to the build. */
function environmentNotes(call: ts.CallExpression, { rendering: { resources } }: Run): Fault[] {
  const resource = resources.find(({ node }) => node === call);
  // Another call with the same id may take its place.
  if (!resource || resources.some((other) => other !== resource && other.id === resource.id)) return [];
  return resource.conditions
    .filter(({ form, taken, test }) => form === "if" && taken === undefined && /\bprocess\.env\b/.test(test.getText()))
    .map(({ test }) => {
      const effect = `${quote(test)} is not known, so it was not checked that this factory runs. If it does not, TypeKro adds ${code(resource.id ?? "")} to the RGD as an empty template.`;
      return { kind: "not-followed", node: test, effect, refs: [] };
    });
}
