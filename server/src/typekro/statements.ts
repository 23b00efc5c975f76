import ts from "typescript";
import { bind } from "./bindings";
import { evaluate } from "./expressions";
import { type Frame, type Guard, inBlock, report, step, under } from "./frame";
import { branchesOf, guardOf } from "./guards";
import { iterate } from "./iteration";
import { pastedTestSlip } from "./lowering";
import { keysOf } from "./members";
import { binary } from "./operators";
import { keyText, quote } from "./syntax";
import { type Entry, objectOf, refsBehind, truthOf, UNDEFINED, UNKNOWN } from "./values";

type Exit = "return" | "break" | "continue" | "throw";

/** How a statement ended: whether it surely left, and the tests under which it may have. */
export interface Outcome {
  readonly left?: Exit | undefined;
  readonly escapes: readonly { readonly exit: Exit; readonly otherwise: Guard }[];
}

const NORMAL: Outcome = { escapes: [] };

export const afterOutcome = (frame: Frame, { escapes }: Outcome): Frame =>
  under(frame, ...escapes.map(({ otherwise }) => otherwise));

export function executeAll(statements: readonly ts.Statement[], frame: Frame): Outcome {
  for (const each of statements) {
    if (ts.isFunctionDeclaration(each) && each.name && each.body) bind(each.name, evaluate(each, frame), frame);
  }
  let outcome = NORMAL;
  for (const statement of statements) {
    const { left, escapes } = execute(statement, afterOutcome(frame, outcome));
    outcome = { left, escapes: [...outcome.escapes, ...escapes] };
    if (left) break;
  }
  return outcome;
}

const execute = (node: ts.Statement, frame: Frame): Outcome => step(frame, NORMAL, () => dispatch(node, frame));

function dispatch(node: ts.Statement, frame: Frame): Outcome {
  if (ts.isBlock(node)) return executeAll(node.statements, inBlock(frame));
  if (ts.isIfStatement(node)) return executeIf(node, frame);
  if (ts.isSwitchStatement(node)) return executeSwitch(node, frame);
  if (ts.isForOfStatement(node) || ts.isForInStatement(node)) return executeEach(node, frame);
  if (ts.isForStatement(node) || ts.isWhileStatement(node) || ts.isDoStatement(node))
    return executeCounted(node, frame);
  if (ts.isLabeledStatement(node)) return execute(node.statement, frame);
  if (ts.isTryStatement(node)) {
    const outcome = execute(node.tryBlock, frame);
    if (node.finallyBlock) execute(node.finallyBlock, frame);
    return outcome.left === "throw" && node.catchClause ? execute(node.catchClause.block, frame) : outcome;
  }
  if (ts.isReturnStatement(node)) {
    frame.returns.push({ value: node.expression ? evaluate(node.expression, frame) : UNDEFINED, guards: frame.guards });
    return { left: "return", escapes: [] };
  }
  if (ts.isThrowStatement(node)) return { left: "throw", escapes: [] };
  if (ts.isBreakOrContinueStatement(node))
    return { left: ts.isBreakStatement(node) ? "break" : "continue", escapes: [] };
  if (ts.isExpressionStatement(node) || ts.isExportAssignment(node)) evaluate(node.expression, frame);
  else if (ts.isVariableStatement(node)) declare(node.declarationList, frame);
  else if (ts.isEnumDeclaration(node)) bind(node.name, objectOf(enumMembers(node, frame), frame.guards, true), frame);
  else if (ts.isClassDeclaration(node) && node.name) bind(node.name, UNKNOWN, frame);
  return NORMAL;
}

function declare({ declarations }: ts.VariableDeclarationList, frame: Frame): void {
  for (const declaration of declarations) {
    const { name, initializer } = declaration;
    const ambient = ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Ambient;
    bind(name, initializer ? evaluate(initializer, frame) : ambient ? UNKNOWN : UNDEFINED, frame);
  }
}

const enumMembers = ({ members }: ts.EnumDeclaration, frame: Frame): [string, Entry][] =>
  members.map((node) => [
    keyText(node.name) ?? "",
    { node, value: node.initializer ? evaluate(node.initializer, frame) : UNKNOWN },
  ]);

interface Branch {
  readonly guard: Guard;
  readonly outcome: Outcome;
}

function executeIf(node: ts.IfStatement, frame: Frame): Outcome {
  const value = evaluate(node.expression, frame);
  const branches = branchesOf("if", node.expression, value, frame).map((guard) => {
    const body = guard.holds ? node.thenStatement : node.elseStatement;
    return { guard, outcome: body ? execute(body, under(frame, guard)) : NORMAL };
  });
  for (const branch of branches) reportLostCheck(branch, frame);
  const pasted = branches[0] && pastedTestSlip(node, branches[0].guard, frame);
  if (pasted) report(frame, pasted);
  return join(branches);
}

function reportLostCheck({ guard, outcome }: Branch, frame: Frame): void {
  if (outcome.left !== "throw" || guard.nature !== "computed" || guard.taken !== false || !frame.own) return;
  const effect = `${quote(guard.test)} is tested once, on a placeholder, so this check never fires and is not in the RGD.`;
  report(frame, { kind: "lost-check", node: guard.test, effect, refs: refsBehind(guard.value) });
}

/** What follows a branch that leaves runs only when that branch does not. */
function join(branches: readonly Branch[]): Outcome {
  const escapes = branches.flatMap(({ outcome }) => outcome.escapes);
  const exits = branches.map(({ outcome }) => outcome.left);
  if (!exits.includes(undefined)) return { left: exits.find((exit) => exit !== "throw") ?? "throw", escapes };
  for (const { guard, outcome } of branches) {
    // Throwing ends the rendering, unless the test is of a kind that might have kept a reference out.
    if (!outcome.left || (outcome.left === "throw" && guard.nature !== "opaque")) continue;
    const taken = guard.taken === undefined ? undefined : !guard.taken;
    const form = guard.form === "switch" ? "switch" : "exit";
    escapes.push({ exit: outcome.left, otherwise: { ...guard, form, holds: !guard.holds, taken } });
  }
  return { escapes };
}

const absorbing = ({ left, escapes }: Outcome, ...exits: Exit[]): Outcome => ({
  left: left && exits.includes(left) ? undefined : left,
  escapes: escapes.filter(({ exit }) => !exits.includes(exit)),
});

function executeSwitch({ expression, caseBlock: { clauses } }: ts.SwitchStatement, frame: Frame): Outcome {
  const subject = evaluate(expression, frame);
  const branches: Branch[] = [];
  const enter = (guard: Guard, index: number) => {
    const statements = index < 0 ? [] : clauses.slice(index).flatMap((clause) => [...clause.statements]);
    branches.push({ guard, outcome: absorbing(executeAll(statements, inBlock(under(frame, guard))), "break") });
  };
  let unmatched: Guard | undefined;
  for (const [index, clause] of clauses.entries()) {
    if (!ts.isCaseClause(clause)) continue;
    const matches = binary("===", subject, evaluate(clause.expression, frame), expression, frame);
    const guard = guardOf("switch", expression, matches, frame);
    if (guard.nature !== "settled" || guard.taken) enter(guard, index);
    if (guard.nature === "settled" && guard.taken) return join(branches);
    if (guard.nature === "settled") continue;
    const taken = unmatched?.taken === false || guard.taken ? false : guard.taken === false || undefined;
    unmatched = { ...guard, holds: false, taken };
  }
  enter(unmatched ?? guardOf("switch", expression, UNDEFINED, frame, false), clauses.findIndex(ts.isDefaultClause));
  return join(branches);
}

function executeEach(node: ts.ForOfStatement | ts.ForInStatement, frame: Frame): Outcome {
  const source = evaluate(node.expression, frame);
  const list = ts.isForInStatement(node) ? keysOf(source, node.expression, frame) : source;
  const name = ts.isVariableDeclarationList(node.initializer) ? node.initializer.declarations[0]?.name : undefined;
  let outcome = NORMAL;
  for (const { item, guards } of iterate(list, node.expression, frame, name)) {
    const inner = inBlock(under(afterOutcome(frame, outcome), ...guards));
    if (name) bind(name, item, inner);
    const turn = absorbing(execute(node.statement, inner), "continue");
    const left = guards.length > 0 ? undefined : turn.left;
    outcome = { left, escapes: [...outcome.escapes, ...turn.escapes] };
    if (left) break;
  }
  return absorbing(outcome, "break");
}

const MOST_TURNS = 200;

function executeCounted(node: ts.ForStatement | ts.WhileStatement | ts.DoStatement, outer: Frame): Outcome {
  const frame = inBlock(outer);
  const { initializer, incrementor, condition } = ts.isForStatement(node)
    ? node
    : { initializer: undefined, incrementor: undefined, condition: node.expression };
  if (initializer && ts.isVariableDeclarationList(initializer)) declare(initializer, frame);
  else if (initializer) evaluate(initializer, frame);
  if (ts.isDoStatement(node)) execute(node.statement, frame);
  for (let turn = 0; ; turn++) {
    const value = condition && turn < MOST_TURNS ? evaluate(condition, frame) : UNKNOWN;
    const guard = guardOf("count", condition ?? node, value, frame);
    const certain = guard.nature === "settled";
    if (certain && !truthOf(value)) return NORMAL;
    const inner = certain ? frame : under(frame, guard);
    const outcome = absorbing(execute(node.statement, inner), "continue");
    if (incrementor) evaluate(incrementor, inner);
    if (!certain) return absorbing({ escapes: outcome.escapes }, "break");
    if (outcome.left) return absorbing(outcome, "break");
  }
}
