import ts from "typescript";
import { nameProblem } from "../../../kro/read/names";
import { code } from "../../../text/words";
import { includeWhenFix } from "../../fixes/include-when";
import { loopFix } from "../../fixes/loop";
import { joinLinesFix } from "../../fixes/rewrites";
import { refsBehind } from "../../values/derived";
import { type Frame, isUnderOpaqueTest, type Machine } from "../../values/frame";
import { quote, relatedAt } from "../../values/places";
import {
  bare,
  calleeName,
  calleeText,
  chainRoot,
  descendants,
  hasLiteralId,
  isFunction,
  isInside,
  isNamed,
  isParsed,
  logicalOperands,
  operatorOf,
  wrapped,
} from "../../values/syntax";
import type { Condition, Fault, Run } from "../../values/types";
import { fieldOf, isRef, stringOf, truthOf } from "../../values/values";
import { camelCase } from "../versions";
import { earlierFaults, namesSpec, varies } from "./conditions";
import { copiedTextFault, notCel } from "./copied-text";
import { unmappedTest, unmappedText } from "./nested-text";
import { isKnownFactory, readingOf } from "./reading";

/** A call of a factory. */
interface FactoryCall {
  readonly call: ts.CallExpression;
  readonly name: string;
  readonly kind: string | undefined;
  readonly frame: Frame;
}

/** What goes wrong with the conditions and loops under which a resource is made. The outermost fault is the one. */
export function controlFlowFaults(
  call: ts.CallExpression,
  id: string | undefined,
  kind: string | undefined,
  frame: Frame,
): Fault[] {
  if (isUnderOpaqueTest(frame)) return [];
  const factoryCall = { call, kind, name: id ? code(id) : "the resource", frame };
  for (const condition of frame.conditions) {
    const copiedAnyway = !frame.run?.outer && namesSpec(condition) && !whyNotLowered(condition, factoryCall);
    const fault = varies(condition) || copiedAnyway ? conditionFault(condition, factoryCall) : undefined;
    if (fault) return [{ related: [relatedAt(calleeName(call) ?? call, `This makes ${factoryCall.name}.`)], ...fault }];
  }
  return frame.run?.outer && isKnownFactory(call, frame.run) ? nestedFaults(call, frame.run, frame) : [];
}

function nestedFaults(call: ts.CallExpression, run: Run, frame: Frame): Fault[] {
  const around = run.composition.buildStatus ? [] : (readingOf(run).get(call) ?? []);
  const isTest = (node: ts.Node) => frame.conditions.some(({ test, form }) => test === node && form !== "each");
  return around.flatMap((node) => (isTest(node) ? unmappedTest : unmappedText)(node, frame) ?? []).slice(0, 1);
}

function conditionFault(condition: Condition, factoryCall: FactoryCall): Fault | undefined {
  const { machine } = factoryCall.frame;
  const reason = whyNotLowered(condition, factoryCall);
  const refs = refsBehind(condition.value);
  if (condition.form === "each" || condition.form === "count") {
    const cause = reason ?? whyLoopIsGarbled(condition);
    const result =
      condition.form === "count"
        ? "The RGD has it a fixed number of times, or not at all"
        : "The RGD has no working `forEach` for it";
    const effect = `This loop does not repeat ${factoryCall.name} for each instance, because ${cause}. ${result}.`;
    const { frame } = factoryCall;
    const fixes = () => loopFix(condition, frame, (call) => !!frame.run && isKnownFactory(call, frame.run));
    if (cause) return { kind: "unlowered-loop", node: condition.test, effect, refs, fixes };
    return iteratorFault(condition) ?? lineBreakFault(condition);
  }
  const fixes = () => includeWhenFix(condition.test, factoryCall.frame);
  if (!reason) {
    const fault = copiedTextFault(condition.test, condition, machine) ?? emptyBranchFault(condition, factoryCall);
    return fault && { fixes, ...fault };
  }
  const result = condition.taken ? "every instance gets it" : "it is missing from the RGD, or is there empty";
  const effect = `This does not decide whether ${factoryCall.name} exists, because ${reason}. It gets no \`includeWhen\`, and ${result}.`;
  const capitalised = /^[A-Z]/.test(calleeText(factoryCall.call));
  const rejected =
    !!condition.writtenIn && capitalised && (condition.form === "switch" || ts.isIdentifier(bare(condition.test)));
  const stored = earlierFaults(condition).find(({ node }) => node.getSourceFile() === condition.test.getSourceFile());
  return { kind: "unlowered-condition", node: stored?.node ?? condition.test, effect, refs, rejected, fixes };
}

/** TypeKro names the iterator after the loop's variable, or `item` if that is destructured. */
function iteratorFault({ iterator, test, value }: Condition): Fault | undefined {
  if (!iterator || !nameProblem(iterator)) return undefined;
  const effect = `TypeKro names this loop's iterator ${code(iterator)}, which kro refuses.`;
  return { kind: "invalid-iterator", node: test, effect, refs: refsBehind(value) };
}

/** TypeKro finds the list's name in its text, with a pattern that stops at the end of a line. */
function lineBreakFault({ test, value }: Condition): Fault | undefined {
  const breaks = keptLineBreaks(test);
  if (breaks.length === 0) return undefined;
  const effect =
    "TypeKro does not recognise a list that is written over several lines, so the template keeps a placeholder for the item and kro refuses the RGD.";
  const fixes = () => joinLinesFix(test, breaks);
  return { kind: "unlowered-loop", node: test, effect, refs: refsBehind(value), fixes };
}

/** The tokens that start a line and still do once compiled: those round a dot or an operator. */
function keptLineBreaks(list: ts.Node): ts.Node[] {
  const isChain = [ts.isPropertyAccessExpression, ts.isBinaryExpression, ts.isConditionalExpression];
  return descendants(list)
    .filter((node) => isChain.some((is) => is(node)))
    .flatMap((node) => node.getChildren().slice(1))
    .filter((token) => token.getFullText().slice(0, token.getLeadingTriviaWidth()).includes("\n"));
}

const FORMS: Partial<Record<Condition["form"], string>> = {
  switch: "TypeKro does not lower `switch`",
  exit: "TypeKro does not lower an early `return`, `continue` or `break`",
  or: "TypeKro does not lower `||`",
  count: "TypeKro lowers only `for…of`, `.map` and `.forEach` over a list",
};

function whyNotLowered(condition: Condition, { call, kind, frame }: FactoryCall): string | undefined {
  const { writtenIn, form } = condition;
  if (frame.run?.composition.buildStatus) return "`toResourceGraph` lowers no control flow";
  if (!writtenIn && !isParsed(frame.run?.composition.build)) return "TypeKro does not read the composition's text";
  if (!writtenIn) return "it is in a helper, and TypeKro reads only the text of the composition's function";
  if (FORMS[form]) return FORMS[form];
  if (!namesSpec(condition))
    return "TypeKro follows only what names the spec parameter itself, and no variable, item or resource";
  if (frame.run !== writtenIn) return whyNestedIsNotLowered(condition, frame.run);
  if (!isInside(call, governedBy(condition))) return "the factory is called in a helper, where TypeKro does not look";
  if (calleeText(call) !== kind && !isKnownFactory(call, writtenIn))
    return `TypeKro does not know ${code(calleeText(call))} as the name of a factory`;
  if (!hasLiteralId(call)) return "the factory's `id` is not a string literal";
  const around = readingOf(writtenIn).get(call);
  if (!around) return "the factory's call is a method's argument or in a `catch`, where TypeKro does not look";
  return around.includes(condition.test)
    ? undefined
    : "TypeKro looks for none inside a `switch`, a counted loop, an assignment or a call's arguments";
}

/** The statement or the expression that holds a condition's branches, or its loop's body. */
function governedBy({ test }: Condition): ts.Node {
  const { parent } = wrapped(test);
  return ts.isPropertyAccessExpression(parent) ? parent.parent : parent;
}

function whyNestedIsNotLowered(condition: Condition, run: Run | undefined): string | undefined {
  if (run?.outer && run.outer.run !== condition.writtenIn) return whyNestedIsNotLowered(condition, run.outer.run);
  if (condition.form === "each") return "TypeKro does not repeat a nested composition";
  if (!run?.outer?.inComposition) return "the nested composition is called in a helper";
  const name = stringOf(fieldOf(run.composition.definition, "name"));
  if (name && camelCase(calleeText(run.outer.call)) !== camelCase(name)) {
    return `TypeKro knows this nested composition only by the name ${code(camelCase(name))}`;
  }
  return condition.taken === false ? "the nested composition is not called while TypeKro renders" : undefined;
}

/** The text of the list becomes the CEL of `forEach`. */
function whyLoopIsGarbled({ test, writtenIn }: Condition): string | undefined {
  const node = bare(test);
  const isSpec = (name: ts.Identifier) => isNamed(name, writtenIn?.specName);
  if (ts.isBinaryExpression(node))
    return `TypeKro copies the text ${quote(node)} into \`forEach\`, where it is no list`;
  const [callback] = ts.isCallExpression(node) && calleeText(node) === "filter" ? node.arguments : [];
  let foreign = callback && isFunction(callback) ? undefined : (callback ?? notCel(node, isSpec));
  if (callback && isFunction(callback) && callback.body && !ts.isBlock(callback.body)) {
    const item = callback.parameters[0]?.name.getText();
    foreign = notCel(callback.body, (name) => isSpec(name) || name.text === item);
  }
  return foreign && `TypeKro copies the text ${quote(foreign)} into \`forEach\`, where it means nothing`;
}

/** TypeKro knows a resource's body only if the factory runs. It renders again to reach some branches, but not all. */
function emptyBranchFault(condition: Condition, { name, frame }: FactoryCall): Fault | undefined {
  if (condition.taken !== false) return undefined;
  const outer = frame.conditions.slice(0, frame.conditions.indexOf(condition));
  const afterElse = outer.some((each) => varies(each) && !each.holds);
  const reached = condition.holds
    ? logicalOperands(condition.test).every((operand) => canHold(operand, condition, frame.machine))
    : condition.category === "presence";
  if (reached && !afterElse) return undefined;
  const { parent } = condition.test;
  const keyword = condition.holds
    ? undefined
    : parent.getChildren().find(({ kind }) => kind === ts.SyntaxKind.ElseKeyword);
  const effect = `This branch never runs while TypeKro renders, so ${name} gets the right \`includeWhen\` on an empty template.`;
  return { kind: "empty-branch", node: keyword ?? condition.test, effect, refs: refsBehind(condition.value) };
}

/** Whether TypeKro can make up a spec under which this part of a test holds. */
function canHold(operand: ts.Node, { writtenIn }: Condition, { values }: Machine): boolean {
  const value = values.get(operand);
  if (!value || truthOf(value) !== false) return true;
  if (!ts.isBinaryExpression(operand)) return false;
  const isField = (side: ts.Node) => isNamed(chainRoot(side), writtenIn?.specName);
  // It understands only a field on the left of a constant.
  if (!isField(operand.left) || isField(operand.right)) return false;
  const isTrue =
    descendants(operand).some(({ kind }) => kind === ts.SyntaxKind.TrueKeyword) && operatorOf(operand) === "===";
  const left = bare(operand.left);
  const holder = ts.isPropertyAccessExpression(left) ? values.get(left.expression) : undefined;
  const field = holder && isRef(holder) && holder.shape.kind === "map" ? holder : values.get(left);
  return !!field && isRef(field) && (!field.optional || (isTrue && field.path.length === 1));
}
