import ts from "typescript";
import { replace } from "../../../text/edit";
import { safeFix } from "../../../text/finding";
import { code } from "../../../text/words";
import { constantNamed } from "../../fixes/to-cel";
import { quote, rangeOf } from "../../values/places";
import {
  bare,
  calleeText,
  descendants,
  isFunction,
  isInside,
  isNamed,
  isParsed,
  isReturned,
  isVariable,
  mentions,
  syntaxOf,
} from "../../values/syntax";
import type { Fault, Run } from "../../values/types";
import { STATUS_CONVERSIONS } from "../versions";

// The second function of `toResourceGraph` is translated from its text as a whole, or else left as it ran. Mirrors
// `analyzeDeclarativeStatusMappingsStage` in src/core/serialization/status-analysis-pipeline.ts.

const isInvocation = (node: ts.Node): boolean =>
  ts.isCallExpression(node) || ts.isNewExpression(node) || ts.isTaggedTemplateExpression(node);

/** The first call in the returned object that makes TypeKro give up on all of the text. */
export function untranslatedCall(run: Run): ts.Node | undefined {
  const { buildStatus } = run.composition;
  const stops = (node: ts.Node) =>
    !ts.isCallExpression(node) ||
    (ts.isIdentifier(node.expression)
      ? !STATUS_CONVERSIONS.has(node.expression.text)
      : node.expression.getText().startsWith("Cel.") ||
        (calleeText(node) === "some" && node.arguments.some(isFunction)));
  return (
    buildStatus && syntaxOf(buildStatus).find((node) => isInvocation(node) && stops(node) && isReturned(node, run))
  );
}

/** Whether TypeKro surely makes the status from the function's text. */
export function isBuilderTranslated({ composition: { buildStatus } }: Run): boolean {
  if (buildStatus?.kind !== "function" || !isParsed(buildStatus)) return false;
  const nodes = syntaxOf(buildStatus);
  const returns = nodes.filter(ts.isReturnStatement);
  const result = returns.length > 0 ? returns[0]?.expression : buildStatus.node.body;
  const isPlainCall = (node: ts.Node) => ts.isCallExpression(node) && isNamed(node.expression, "String");
  return (
    returns.length <= 1 &&
    !!result &&
    ts.isObjectLiteralExpression(bare(result)) &&
    nodes.every((node) => !isInvocation(node) || isPlainCall(node))
  );
}

const PARAMETERS = ["schema", "resources"];

/** In that text, TypeKro knows the two parameters only by those names, and a destructured resource only by its key. */
export function parameterFault(leaf: ts.Node, run: Run): Fault[] {
  const { buildStatus } = run.composition;
  if (buildStatus?.kind !== "function" || !isBuilderTranslated(run)) return [];
  const used = descendants(leaf).filter(isVariable);
  for (const each of used) {
    const source = constantNamed(each);
    const inner = source && isInside(source, buildStatus.node) ? descendants(source).filter(isVariable) : [];
    used.push(...inner.filter((name) => !used.includes(name)));
  }
  return buildStatus.node.parameters.slice(0, PARAMETERS.length).flatMap(({ name }, index) => {
    const wanted = PARAMETERS[index] ?? "";
    const bound = ts.isObjectBindingPattern(name)
      ? name.elements.filter(({ propertyName }) => propertyName || wanted === "schema").map((each) => each.name)
      : [name];
    const node = bound.find((each) => !isNamed(each, wanted) && used.some((use) => isNamed(use, each.getText())));
    if (!node) return [];
    const effect = `TypeKro copies the name ${quote(node)} into the status, and knows this parameter only as ${code(wanted)}, so the RGD cannot work.`;
    const uses = syntaxOf(buildStatus).filter(
      (each) => each === node || (isVariable(each) && each.text === node.getText()),
    );
    const isFree =
      node === name &&
      !mentions(buildStatus.node, wanted) &&
      !uses.some(({ parent }) => ts.isShorthandPropertyAssignment(parent));
    const fixes = () =>
      safeFix(`Rename it to ${code(wanted)}`, isFree ? uses.map((each) => replace(rangeOf(each), wanted)) : undefined);
    const first = used.find((use) => isNamed(use, node.getText())) ?? node;
    return [{ kind: "javascript-in-cel", node: first, effect, refs: [], fixes }];
  });
}
