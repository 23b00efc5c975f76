import ts from "typescript";
import { insert, replace, type TextEdit } from "../../text/edit";
import { type Fix, unsafeFix } from "../../text/finding";
import { indentAt, lineBreakOf, nextLineStart } from "../../text/lines";
import type { Frame } from "../values/frame";
import { rangeOf } from "../values/places";
import {
  bare,
  descendants,
  holdsComments,
  isFunction,
  isInside,
  isVariable,
  operatorOf,
  wrapped,
} from "../values/syntax";
import { isRef, refName } from "../values/values";
import { celCall } from "./cel-expr";
import { type CelParts, testCel } from "./to-cel";
import { isTypeScript } from "./type-text";

/** Code that runs if each of `unless` fails, and `test` holds. */
interface Arm {
  readonly body: ts.Node;
  readonly test?: ts.Node;
  readonly unless: readonly ts.Node[];
}

function armsOf(node: ts.IfStatement, unless: readonly ts.Node[] = []): Arm[] {
  const { expression, thenStatement, elseStatement: body } = node;
  const failed = [...unless, expression];
  const others = body && (ts.isIfStatement(body) ? armsOf(body, failed) : [{ body, unless: failed }]);
  return [{ body: thenStatement, test: expression, unless }, ...(others ?? [])];
}

/** The `if`, `&&` or ternary whose test this is. */
function choiceOf(test: ts.Node): { node: ts.Node; arms: Arm[] } | undefined {
  let node = wrapped(test).parent;
  if (ts.isIfStatement(node)) {
    while (ts.isIfStatement(node.parent) && node.parent.elseStatement === node) node = node.parent;
    return ts.isIfStatement(node) && ts.isBlock(node.parent) ? { node, arms: armsOf(node) } : undefined;
  }
  if (ts.isBinaryExpression(node) && operatorOf(node) === "&&" && ts.isExpressionStatement(node.parent))
    return { node, arms: [{ body: node.right, test, unless: [] }] };
  return ts.isConditionalExpression(node) && /^(undefined|null)$/.test(node.whenFalse.getText())
    ? { node, arms: [{ body: node.whenTrue, test, unless: [] }] }
    : undefined;
}

/** Takes a choice away from around the resources that it makes, and gives each of them the condition. */
export function includeWhenFix(test: ts.Node, frame: Frame): Fix[] {
  const { node, arms = [] } = choiceOf(test) ?? {};
  // In a generic function, TypeScript may not know the result for a resource.
  if (
    !node ||
    ts.findAncestor(node, isFunction)?.typeParameters ||
    !arms.every(({ body }) => canRunAlways(body, node.parent, frame))
  )
    return [];
  const made = (frame.run?.rendering.resources ?? []).filter(({ conditions }) =>
    conditions.some((each) => arms.some((arm) => (arm.test ?? arm.unless.at(-1)) === each.test)),
  );
  // The innermost call that gives a resource is its factory, or a helper that returns it.
  const handles = made.map((resource) =>
    descendants(node).findLast((each) => {
      const value = frame.machine.values.get(each);
      return ts.isCallExpression(each) && value?.kind === "resource" && value.resource === resource;
    }),
  );
  const conditions = arms.map((arm) => conditionFor(arm, frame));
  const calls = handles.flatMap((handle) => {
    const condition = handle && conditions[arms.findIndex(({ body }) => isInside(handle, body))];
    return condition ? insert(handle.end, `.withIncludeWhen(${condition.text})`) : [];
  });
  if (calls.length === 0 || calls.length < made.length || new Set(made.map(({ id }) => id)).size < made.length)
    return [];
  return unsafeFix("Use `.withIncludeWhen(…)` instead", [
    ...(conditions.find((each) => each?.edits.length)?.edits ?? []),
    ...arms.flatMap((arm) => assertions(arm, frame)),
    ...calls,
    ...unwrap(
      node,
      arms.map(({ body }) => body),
    ),
  ]);
}

function conditionFor({ body, test, unless }: Arm, { machine: { values } }: Frame) {
  const tests = [...unless, ...(test ? [test] : [])];
  const terms = tests.map((each): CelParts | undefined => {
    // A condition decides for a whole collection, and cannot read its item.
    const readsItem = descendants(each).some((node) => {
      const value = values.get(node);
      return (
        value &&
        isRef(value) &&
        value.path.includes("$item") &&
        ts.findAncestor(node, isFunction) === ts.findAncestor(each, isFunction)
      );
    });
    const parts = holdsComments(each) || readsItem ? undefined : testCel(each, { values });
    return parts && (each !== test ? ["!(", ...parts, ")"] : tests.length > 1 ? ["(", ...parts, ")"] : parts);
  });
  if (terms.includes(undefined)) return undefined;
  const parts = terms.flatMap((term = [], index) => (index > 0 ? [" && ", ...term] : term));
  const value = test && values.get(test);
  const isFlag = value && isRef(value) && parts.length === 1;
  return isFlag ? { text: test.getText(), edits: [] } : celCall(parts, "boolean", body.getSourceFile());
}

/** The test told TypeScript that these optional fields are set. */
function assertions({ body, test, unless }: Arm, { machine }: Frame): TextEdit[] {
  const nameOf = (node: ts.Node) => {
    const value = ts.isPropertyAccessExpression(node) || isVariable(node) ? machine.values.get(node) : undefined;
    return value && isRef(value) && value.optional && !value.defaulted ? refName(value) : undefined;
  };
  const tested = new Set(
    [...unless, ...(test ? [test] : [])].flatMap(descendants).flatMap((each) => nameOf(each) ?? []),
  );
  const isHandled = ({ parent }: ts.Node) =>
    ts.isNonNullExpression(parent) ||
    ts.isTemplateSpan(parent) ||
    ts.isBinaryExpression(parent) ||
    (ts.isOptionalChain(parent) && "questionDotToken" in parent && !!parent.questionDotToken);
  return descendants(body)
    .filter((node) => isTypeScript(node.getSourceFile()) && tested.has(nameOf(node) ?? "") && !isHandled(node))
    .map((node) => insert(node.end, ts.isShorthandPropertyAssignment(node.parent) ? `: ${node.getText()}!` : "!"));
}

/** Whether the code only makes resources, and constants whose names nothing else in `block` uses. */
function canRunAlways(node: ts.Node, block: ts.Node, frame: Frame): boolean {
  const isOwn = (each: ts.Node) => {
    const value = frame.machine.values.get(each);
    return value?.kind === "resource" && value.resource.conditions.some(({ test }) => isInside(test, block));
  };
  const isUnique = (name: ts.Node) =>
    !descendants(block).some(
      (each) => isVariable(each) && each.text === name.getText() && !isInside(each, node.parent),
    );
  if (ts.isBlock(node)) return node.statements.every((each) => canRunAlways(each, block, frame));
  if (ts.isIfStatement(node)) return armsOf(node).every(({ body }) => canRunAlways(body, block, frame));
  if (ts.isForOfStatement(node)) return canRunAlways(node.statement, block, frame);
  if (ts.isVariableStatement(node))
    return node.declarationList.declarations.every(({ name }) => ts.isIdentifier(name) && isUnique(name));
  return isOwn(bare(ts.isExpressionStatement(node) ? node.expression : node));
}

/** Removes all of `node` but its arms, and moves what was inside their braces to the left. */
function unwrap(node: ts.Node, arms: readonly ts.Node[]): TextEdit[] {
  const { text } = node.getSourceFile();
  const margin = indentAt(text, node.getStart());
  const multiline = descendants(node).filter(ts.isTemplateLiteral).map(rangeOf);
  const edits: TextEdit[] = [];
  let from = node.getStart();
  for (const arm of arms) {
    const inner = ts.isBlock(arm) ? text.slice(arm.getStart() + 1, arm.end - 1) : arm.getText();
    const start = arm.getStart() + (ts.isBlock(arm) ? 1 : 0) + inner.length - inner.trimStart().length;
    const end = start + inner.trim().length;
    edits.push(replace({ start: from, end: start }, from === node.getStart() ? "" : lineBreakOf(text) + margin));
    const extra = Math.max(indentAt(text, start).length - margin.length, 0);
    for (let line = nextLineStart(text, start); line < end; line = nextLineStart(text, line)) {
      const inString = multiline.some((range) => range.start < line && line < range.end);
      if (!inString && indentAt(text, line).length >= extra)
        edits.push(replace({ start: line, end: line + extra }, ""));
    }
    from = end;
  }
  return [...edits, replace({ start: from, end: node.end }, "")];
}
