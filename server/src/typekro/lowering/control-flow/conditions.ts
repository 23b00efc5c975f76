import ts from "typescript";
import { memo } from "../../../text/memo";
import { code } from "../../../text/words";
import { explicitTrueFix } from "../../fixes/rewrites";
import { faultsOf, refsBehind, unknownFrom } from "../../values/derived";
import { type Frame, mayAddResources, report } from "../../values/frame";
import { quote } from "../../values/places";
import { bare, calleeText, descendants, isInside, mentions, syntaxOf, wrapped } from "../../values/syntax";
import type { Condition, Conditions, Fault, Ref, Value } from "../../values/types";
import { isRef, refName, truthOf, UNKNOWN } from "../../values/values";

type Form = Condition["form"];

/** The reference whose truth or presence is all that a test asks. */
export const testedBy = (value: Value): Value["tests"] =>
  isRef(value) ? (value.faults?.length ? undefined : { ref: value, strict: false }) : value.tests;

function categoryOf(value: Value): Condition["category"] {
  const tests = testedBy(value);
  if (tests) {
    const { ref, strict } = tests;
    if (ref.resource || (ref.shape.kind === "boolean" && !strict)) return "flag";
    if (ref.optional && !ref.defaulted) return "presence";
    return ref.shape.kind === "unknown" && !strict ? "opaque" : "constant";
  }
  if (faultsOf(value).length > 0) return "computed";
  if (truthOf(value) !== undefined) return "constant";
  return value.kind === "api" || unknownFrom([value]) !== UNKNOWN ? "opaque" : "unknown";
}

/** In `if (a === 'x') … else if (isKubernetesRef(a)) …`, the first test is meant for plain values alone. */
function leavesReferencesToLater(test: ts.Node): boolean {
  const { parent } = wrapped(test);
  const next = ts.isIfStatement(parent)
    ? parent.elseStatement
    : ts.isConditionalExpression(parent) && bare(parent.whenFalse);
  const later = next && (ts.isIfStatement(next) ? next.expression : ts.isConditionalExpression(next) && next.condition);
  if (!later) return false;
  const guards = descendants(later)
    .filter(ts.isCallExpression)
    .filter((call) => calleeText(call) === "isKubernetesRef");
  const isTested = ({ arguments: [subject] }: ts.CallExpression) =>
    descendants(test).some((each) => each.getText() === subject?.getText());
  return guards.some(isTested) || leavesReferencesToLater(later);
}

export function markTested(value: Value, { run }: Frame): void {
  for (const { resource, path } of refsBehind(value)) if (!resource) run?.rendering.tested.push(path);
}

export function conditionOf(form: Form, test: ts.Node, value: Value, frame: Frame, holds = true): Condition {
  const usual = categoryOf(value);
  const category = usual === "computed" && !frame.inComposition && leavesReferencesToLater(test) ? "constant" : usual;
  const truth = category === "opaque" ? undefined : truthOf(value);
  if (form === "count" && category !== "constant") mayAddResources(frame);
  if (category === "opaque") frame.run?.rendering.tested.push([]);
  else if (form !== "each") markTested(value.tests?.ref ?? value, frame);
  const taken = truth === undefined ? undefined : truth === holds;
  return { form, test, value, holds, taken, category, writtenIn: frame.inComposition ? frame.run : undefined };
}

/** The branches that some instance could take: the one for a test that holds comes first. */
export function branchesOf(form: Form, test: ts.Node, value: Value, frame: Frame): Condition[] {
  const both = [true, false].map((holds) => conditionOf(form, test, value, frame, holds));
  return both.filter(({ category, taken }) => category !== "constant" || taken);
}

export const isLoop = ({ category }: Condition): boolean => category === "loop";

export const varies = ({ category }: Condition): boolean => !["unknown", "opaque", "constant"].includes(category);

/** Whether the test is one that TypeKro finds in the text of the composition's function. */
export const namesSpec = ({ writtenIn, test }: Condition): boolean => !!writtenIn && mentions(test, writtenIn.specName);

/** What went wrong before the test, as in a comparison that was stored in a variable. */
export const earlierFaults = ({ value, test }: Condition): Fault[] =>
  faultsOf(value).filter(({ node }) => !isInside(node, test));

export function optionalFlagFault(ref: Ref, node: ts.Node): Fault {
  const effect = `For the optional ${code(refName(ref))}, TypeKro writes only \`has(…)\`, so \`false\` counts as true.`;
  return { kind: "optional-flag", node, effect, refs: [ref], fixes: () => explicitTrueFix(node, ref) };
}

const TESTS = [ts.isIfStatement, ts.isConditionalExpression, ts.isBinaryExpression, ts.isPrefixUnaryExpression];

const testedNames = memo(
  (syntax: readonly ts.Node[]) =>
    new Set<string | undefined>(
      syntax
        .filter(ts.isPropertyAccessExpression)
        .filter((node) => TESTS.some((is) => is(wrapped(node).parent)))
        .map(({ name }) => name.text),
    ),
);

/** Whether the composition's own text tests the field, for which TypeKro renders once more without it. */
export const isTestedInText = ({ path }: Ref, { run }: Pick<Frame, "run">): boolean =>
  testedNames(syntaxOf(run?.composition.build)).has(path.at(-1));

export const conditionsSince = (start: Conditions, { conditions }: Pick<Frame, "conditions">): Condition[] =>
  conditions.filter((each) => each.category !== "constant" && !start.includes(each));

/** For a branch that throws. */
export function reportLostCheck({ category, taken, test, value }: Condition, frame: Frame): void {
  const refs = refsBehind(value);
  if (category === "computed" && taken && !frame.guarded && frame.conditions.every((each) => each.taken)) {
    const effect = `${quote(test)} is tested on a placeholder, which fails this check, so rendering throws.`;
    report(frame, { kind: "lost-check", node: test, effect, refs, rejected: true });
  }
  if (category !== "computed" || taken !== false || !frame.inComposition) return;
  const effect = `${quote(test)} is tested once, on a placeholder, so this check never fires and is not in the RGD.`;
  report(frame, { kind: "lost-check", node: test, effect, refs });
}
