import ts from "typescript";
import { branchesOf, conditionOf, reportLostCheck } from "../lowering/control-flow/conditions";
import { reportCopiedTest } from "../lowering/control-flow/copied-text";
import { iterate } from "../lowering/placeholders/iteration";
import { keysOf } from "../lowering/placeholders/members";
import { binary } from "../lowering/placeholders/operators";
import { type Frame, inBlock, step, under } from "../values/frame";
import { variableValue } from "../values/scope";
import { keyText } from "../values/syntax";
import type { Condition, Member, Value } from "../values/types";
import { objectOf, plain, stringOf, truthOf, UNDEFINED, UNKNOWN } from "../values/values";
import { assign } from "./assignments";
import { bind } from "./bindings";
import { evaluate } from "./expressions";

type Exit = "return" | "break" | "continue" | "throw";

/** How a statement ended: whether it surely left, and the tests under which it may have. */
export interface Outcome {
  readonly left?: Exit | undefined;
  readonly escapes: readonly { readonly exit: Exit; readonly otherwise: Condition }[];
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
    const outcome = execute(node.tryBlock, node.catchClause ? { ...frame, guarded: true } : frame);
    if (node.finallyBlock) execute(node.finallyBlock, frame);
    return outcome.left === "throw" && node.catchClause ? execute(node.catchClause.block, frame) : outcome;
  }
  if (ts.isReturnStatement(node)) {
    frame.returns.push({
      value: node.expression ? evaluate(node.expression, frame) : UNDEFINED,
      conditions: frame.conditions,
    });
    return { left: "return", escapes: [] };
  }
  if (ts.isThrowStatement(node)) return { left: "throw", escapes: [] };
  if (ts.isBreakOrContinueStatement(node))
    return { left: ts.isBreakStatement(node) ? "break" : "continue", escapes: [] };
  if (ts.isExpressionStatement(node) || ts.isExportAssignment(node)) evaluate(node.expression, frame);
  else if (ts.isVariableStatement(node)) declare(node.declarationList, frame);
  else if (ts.isEnumDeclaration(node)) bind(node.name, enumOf(node, frame), frame);
  else if (ts.isModuleDeclaration(node) && ts.isIdentifier(node.name)) bind(node.name, namespaceOf(node, frame), frame);
  else if (ts.isClassDeclaration(node)) {
    const value = evaluate(node, frame);
    if (node.name) bind(node.name, value, frame);
  }
  return NORMAL;
}

function declare({ declarations }: ts.VariableDeclarationList, frame: Frame): void {
  for (const declaration of declarations) {
    const { name, initializer } = declaration;
    const ambient = ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.Ambient;
    bind(name, initializer ? evaluate(initializer, frame) : ambient ? UNKNOWN : UNDEFINED, frame);
  }
}

function enumOf({ members }: ts.EnumDeclaration, frame: Frame): Value {
  let value = plain(-1);
  const entries = members.map((node): Member => {
    value = node.initializer ? evaluate(node.initializer, frame) : binary("+", value, plain(1), node, frame);
    return [keyText(node.name) ?? "", { node, value }];
  });
  // A numeric member is also a key for its name.
  return objectOf(
    entries,
    frame.conditions,
    entries.some(([, entry]) => stringOf(entry.value) === undefined),
  );
}

function namespaceOf(node: ts.ModuleDeclaration, outer: Frame): Value {
  if (!node.body || !ts.isModuleBlock(node.body)) return UNKNOWN;
  const frame = inBlock(outer);
  executeAll(node.body.statements, frame);
  const entries = [...frame.scope.variables.keys()].map(
    (name): Member => [name, { node, value: variableValue(frame.scope, name) ?? UNKNOWN }],
  );
  // It may be merged with a class or a function of the same name.
  const merged = variableValue(outer.scope, node.name.text);
  if (merged?.kind === "object") for (const entry of entries) merged.entries.set(...entry);
  return merged ?? objectOf(entries, frame.conditions, true);
}

interface Branch {
  readonly condition: Condition;
  readonly outcome: Outcome;
}

function executeIf(node: ts.IfStatement, frame: Frame): Outcome {
  const value = evaluate(node.expression, frame);
  const branches = branchesOf("if", node.expression, value, frame).map((condition) => {
    const body = condition.holds ? node.thenStatement : node.elseStatement;
    return { condition, outcome: body ? execute(body, under(frame, condition)) : NORMAL };
  });
  for (const { condition, outcome } of branches) if (outcome.left === "throw") reportLostCheck(condition, frame);
  if (branches[0]) reportCopiedTest(node, branches[0].condition, frame);
  return join(branches);
}

/** What follows a branch that leaves runs only when that branch does not. */
function join(branches: readonly Branch[]): Outcome {
  const escapes = branches.flatMap(({ outcome }) => outcome.escapes);
  const exits = branches.map(({ outcome }) => outcome.left);
  if (!exits.includes(undefined)) return { left: exits.find((exit) => exit !== "throw") ?? "throw", escapes };
  for (const { condition, outcome } of branches) {
    // Throwing ends the rendering, unless the test is of a kind that might have kept a reference out.
    if (!outcome.left || (outcome.left === "throw" && condition.category !== "opaque")) continue;
    const taken = condition.taken === undefined ? undefined : !condition.taken;
    const form = condition.form === "switch" ? "switch" : "exit";
    escapes.push({ exit: outcome.left, otherwise: { ...condition, form, holds: !condition.holds, taken } });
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
  const enter = (condition: Condition, index: number) => {
    const statements = index < 0 ? [] : clauses.slice(index).flatMap((clause) => [...clause.statements]);
    branches.push({ condition, outcome: absorbing(executeAll(statements, inBlock(under(frame, condition))), "break") });
  };
  let unmatched: Condition | undefined;
  for (const [index, clause] of clauses.entries()) {
    if (!ts.isCaseClause(clause)) continue;
    const matches = binary("===", subject, evaluate(clause.expression, frame), expression, frame);
    const condition = conditionOf("switch", expression, matches, frame);
    if (condition.category !== "constant" || condition.taken) enter(condition, index);
    if (condition.category === "constant" && condition.taken) return join(branches);
    if (condition.category === "constant") continue;
    const taken = unmatched?.taken === false || condition.taken ? false : condition.taken === false || undefined;
    unmatched = { ...condition, holds: false, taken };
  }
  enter(unmatched ?? conditionOf("switch", expression, UNDEFINED, frame, false), clauses.findIndex(ts.isDefaultClause));
  return join(branches);
}

function executeEach(node: ts.ForOfStatement | ts.ForInStatement, frame: Frame): Outcome {
  const source = evaluate(node.expression, frame);
  const list = ts.isForInStatement(node) ? keysOf(source, node.expression, frame) : source;
  const name = ts.isVariableDeclarationList(node.initializer) ? node.initializer.declarations[0]?.name : undefined;
  let outcome = NORMAL;
  for (const { item, conditions } of iterate(list, node.expression, frame, name)) {
    const inner = inBlock(under(afterOutcome(frame, outcome), ...conditions));
    if (name) bind(name, item, inner);
    else assign(node.initializer, item, node.expression, inner);
    const iteration = absorbing(execute(node.statement, inner), "continue");
    const left = conditions.length > 0 ? undefined : iteration.left;
    outcome = { left, escapes: [...outcome.escapes, ...iteration.escapes] };
    if (left) break;
  }
  return absorbing(outcome, "break");
}

const MOST_ITERATIONS = 200;

function executeCounted(node: ts.ForStatement | ts.WhileStatement | ts.DoStatement, outer: Frame): Outcome {
  const frame = inBlock(outer);
  const {
    initializer,
    incrementor,
    condition: test,
  } = ts.isForStatement(node) ? node : { initializer: undefined, incrementor: undefined, condition: node.expression };
  if (initializer && ts.isVariableDeclarationList(initializer)) declare(initializer, frame);
  else if (initializer) evaluate(initializer, frame);
  if (ts.isDoStatement(node)) execute(node.statement, frame);
  for (let iteration = 0; ; iteration++) {
    const value = test && iteration < MOST_ITERATIONS ? evaluate(test, frame) : UNKNOWN;
    const condition = conditionOf("count", test ?? node, value, frame);
    const certain = condition.category === "constant";
    if (certain && !truthOf(value)) return NORMAL;
    const inner = certain ? frame : under(frame, condition);
    const outcome = absorbing(execute(node.statement, inner), "continue");
    if (incrementor) evaluate(incrementor, inner);
    if (!certain) return absorbing({ escapes: outcome.escapes }, "break");
    if (outcome.left) return absorbing(outcome, "break");
  }
}
