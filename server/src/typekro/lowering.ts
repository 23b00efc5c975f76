import ts from "typescript";
import { nameProblem } from "../kro/read/names";
import { code } from "../text/words";
import { includeWhenFix } from "./fixes";
import { type Frame, type Guard, isMuted, type Machine, type Run } from "./frame";
import { earlierSlips, namesSpec, varies } from "./guards";
import { notCel, pastedSlip } from "./pasting";
import {
  atomsOf,
  bare,
  calleeName,
  chainRoot,
  descendants,
  hasLiteralId,
  isFunction,
  isInside,
  isNamed,
  operatorOf,
  quote,
  wrapped,
} from "./syntax";
import { camelCase, LOWERED_CALLEES } from "./table";
import { fieldOf, isRef, refsBehind, type Slip, stringOf, truthOf } from "./values";

/** A call of a factory. */
interface Making {
  readonly call: ts.CallExpression;
  readonly name: string;
  readonly frame: Frame;
}

/** What goes wrong with the conditions and loops under which a resource is made. The outermost fault is the one. */
export function loweringSlips(call: ts.CallExpression, id: string | undefined, frame: Frame): Slip[] {
  if (isMuted(frame)) return [];
  const making = { call, name: id ? code(id) : "the resource", frame };
  for (const guard of frame.guards) {
    const pastedAnyway = !frame.run?.outer && namesSpec(guard) && !whyNotLowered(guard, making);
    const slip = varies(guard) || pastedAnyway ? guardSlip(guard, making) : undefined;
    if (slip) return [{ also: [calleeName(call) ?? call, `This makes ${making.name}.`], ...slip }];
  }
  return [];
}

function guardSlip(guard: Guard, making: Making): Slip | undefined {
  const { machine } = making.frame;
  const reason = whyNotLowered(guard, making);
  const refs = refsBehind(guard.value);
  if (guard.form === "each" || guard.form === "count") {
    const cause = reason ?? whyLoopIsGarbled(guard);
    const result =
      guard.form === "count"
        ? "The RGD has it a fixed number of times, or not at all"
        : "The RGD has no working `forEach` for it";
    const effect = `This loop does not repeat ${making.name} for each instance, because ${cause}. ${result}.`;
    return cause ? { kind: "unlowered-loop", node: guard.test, effect, refs } : iteratorSlip(guard);
  }
  const fixes = () => includeWhenFix(guard.test, machine);
  if (!reason) {
    const slip = pastedSlip(guard.test, guard, machine) ?? stubSlip(guard, making);
    return slip && { fixes, ...slip };
  }
  const result = guard.taken ? "every instance gets it" : "it is missing from the RGD, or is there empty";
  const effect = `This does not decide whether ${making.name} exists, because ${reason}. It gets no \`includeWhen\`, and ${result}.`;
  const capitalised = /^[A-Z]/.test(calleeName(making.call)?.text ?? "");
  const rejected = !!guard.own && capitalised && (guard.form === "switch" || ts.isIdentifier(bare(guard.test)));
  const stored = earlierSlips(guard).find(({ node }) => node.getSourceFile() === guard.test.getSourceFile());
  return { kind: "unlowered-condition", node: stored?.node ?? guard.test, effect, refs, rejected, fixes };
}

/** TypeKro names the iterator after the loop's variable, or `item` if that is destructured. */
function iteratorSlip({ iterator, test, value }: Guard): Slip | undefined {
  if (!iterator || !nameProblem(iterator)) return undefined;
  const effect = `TypeKro names this loop's iterator ${code(iterator)}, which kro refuses.`;
  return { kind: "invalid-iterator", node: test, effect, refs: refsBehind(value) };
}

/** TypeKro copies the test of an `if` around a factory into `includeWhen`, even one that we cannot work out. */
export function pastedTestSlip(node: ts.IfStatement, guard: Guard, frame: Frame): Slip | undefined {
  if (varies(guard) || !namesSpec(guard) || frame.run?.outer || frame.run?.composition.buildStatus) return undefined;
  const isLowered = (call: ts.CallExpression) => {
    const callee = calleeName(call)?.text ?? "";
    return LOWERED_CALLEES.has(callee) && callee !== "Namespace" && hasLiteralId(call);
  };
  return descendants(node).filter(ts.isCallExpression).some(isLowered)
    ? pastedSlip(guard.test, guard, frame.machine)
    : undefined;
}

const FORMS: Partial<Record<Guard["form"], string>> = {
  switch: "TypeKro does not lower `switch`",
  exit: "TypeKro does not lower an early `return`, `continue` or `break`",
  or: "TypeKro does not lower `||`",
  count: "TypeKro lowers only `for…of`, `.map` and `.forEach` over a list",
};

function whyNotLowered(guard: Guard, { call, frame }: Making): string | undefined {
  const { own, form } = guard;
  if (frame.run?.composition.buildStatus) return "`toResourceGraph` lowers no control flow";
  if (!own) return "it is in a helper, and TypeKro reads only the text of the composition's function";
  if (FORMS[form]) return FORMS[form];
  if (!namesSpec(guard))
    return "TypeKro follows only what names the spec parameter itself, and no variable, item or resource";
  if (frame.run !== own) return whyNestedIsNotLowered(guard, frame.run);
  if (!frame.own && !isInside(call, governedBy(guard)))
    return "the factory is called in a helper, where TypeKro does not look";
  const callee = calleeName(call)?.text ?? "";
  const known = LOWERED_CALLEES.has(callee) || own.rendering.resources.some(({ gvk }) => gvk?.kind === callee);
  if (!known) return `TypeKro does not know ${code(callee)} as the name of a factory`;
  return hasLiteralId(call) ? undefined : "the factory's `id` is not a string literal";
}

/** The statement or the expression that holds a guard's branches, or its loop's body. */
function governedBy({ test }: Guard): ts.Node {
  const { parent } = wrapped(test);
  return ts.isPropertyAccessExpression(parent) ? parent.parent : parent;
}

function whyNestedIsNotLowered(guard: Guard, run: Run | undefined): string | undefined {
  if (run?.outer && run.outer.run !== guard.own) return whyNestedIsNotLowered(guard, run.outer.run);
  if (guard.form === "each") return "TypeKro does not repeat a nested composition";
  if (!run?.outer?.own) return "the nested composition is called in a helper";
  const name = stringOf(fieldOf(run.composition.definition, "name"));
  if (name && camelCase(calleeName(run.outer.call)?.text ?? "") !== camelCase(name)) {
    return `TypeKro knows this nested composition only by the name ${code(camelCase(name))}`;
  }
  return guard.taken === false ? "the nested composition is not called while TypeKro renders" : undefined;
}

/** The text of the list becomes the CEL of `forEach`. */
function whyLoopIsGarbled({ test, own }: Guard): string | undefined {
  const node = bare(test);
  const isSpec = (name: ts.Identifier) => isNamed(name, own?.specName);
  const [callback] = ts.isCallExpression(node) && calleeName(node)?.text === "filter" ? node.arguments : [];
  let foreign = callback && isFunction(callback) ? undefined : (callback ?? notCel(node, isSpec));
  if (callback && isFunction(callback) && callback.body && !ts.isBlock(callback.body)) {
    const item = callback.parameters[0]?.name.getText();
    foreign = notCel(callback.body, (name) => isSpec(name) || name.text === item);
  }
  return foreign && `TypeKro copies the text ${quote(foreign)} into \`forEach\`, where it means nothing`;
}

/** TypeKro knows a resource's body only if the factory runs. It renders again to reach some branches, but not all. */
function stubSlip(guard: Guard, { name, frame }: Making): Slip | undefined {
  if (guard.taken !== false) return undefined;
  const outer = frame.guards.slice(0, frame.guards.indexOf(guard));
  const afterElse = outer.some((each) => varies(each) && !each.holds);
  const reached = guard.holds
    ? atomsOf(guard.test).every((atom) => canHold(atom, guard, frame.machine))
    : guard.nature === "presence";
  if (reached && !afterElse) return undefined;
  const { parent } = guard.test;
  const keyword = guard.holds ? undefined : parent.getChildren().find(({ kind }) => kind === ts.SyntaxKind.ElseKeyword);
  const effect = `This branch never runs while TypeKro renders, so ${name} gets the right \`includeWhen\` on an empty template.`;
  return { kind: "empty-branch", node: keyword ?? guard.test, effect, refs: refsBehind(guard.value) };
}

/** Whether TypeKro can make up a spec under which this part of a test holds. */
function canHold(atom: ts.Node, { own }: Guard, { values }: Machine): boolean {
  const value = values.get(atom);
  if (!value || truthOf(value) !== false) return true;
  if (!ts.isBinaryExpression(atom)) return false;
  const isField = (side: ts.Node) => isNamed(chainRoot(side), own?.specName);
  // It understands only a field on the left of a constant.
  if (!isField(atom.left) || isField(atom.right)) return false;
  const isTrue = descendants(atom).some(({ kind }) => kind === ts.SyntaxKind.TrueKeyword) && operatorOf(atom) === "===";
  const left = bare(atom.left);
  const holder = ts.isPropertyAccessExpression(left) ? values.get(left.expression) : undefined;
  const field = holder && isRef(holder) && holder.shape.kind === "map" ? holder : values.get(left);
  return !!field && isRef(field) && (!field.optional || (isTrue && field.path.length === 1));
}
