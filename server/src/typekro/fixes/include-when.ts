import ts from "typescript";
import { insert, replace, type TextEdit } from "../../text/edit";
import { type Fix, unsafeFix } from "../../text/finding";
import { indentAt, lineBreakOf, nextLineStart } from "../../text/lines";
import type { Machine } from "../values/frame";
import { rangeOf } from "../values/places";
import { descendants, holdsComments } from "../values/syntax";
import { isRef } from "../values/values";
import { celCall } from "./cel-expr";
import { testCel } from "./to-cel";

/** Takes an `if` away from around the resources that it makes, and gives each of them the condition. */
export function includeWhenFix(test: ts.Node, { values }: Machine): Fix[] {
  const node = test.parent;
  if (!ts.isIfStatement(node) || !ts.isBlock(node.parent)) return [];
  const file = node.getSourceFile();
  const holds = testCel(test, { values });
  const arms = [node.thenStatement, node.elseStatement].flatMap((arm) => arm ?? []);
  const bodies = arms.map((arm) => (ts.isBlock(arm) ? [...arm.statements] : [arm]));
  const makesResource = (each: ts.Statement) =>
    ts.isExpressionStatement(each) && values.get(each.expression)?.kind === "resource";
  if (!holds || holdsComments(test) || !bodies.flat().every(makesResource)) return [];
  const value = values.get(test);
  const isFlag = value && isRef(value) && holds.length === 1;
  const conditions = [
    isFlag ? { text: test.getText(), edits: [] } : celCall(holds, "boolean", file),
    celCall(["!(", ...holds, ")"], "boolean", file),
  ];
  const used = conditions.slice(0, arms.length);
  const calls = bodies.flatMap((body, index) =>
    body
      .filter(ts.isExpressionStatement)
      .map((each) => insert(each.expression.end, `.withIncludeWhen(${used[index]?.text})`)),
  );
  return unsafeFix("Use `.withIncludeWhen(…)` instead", [
    ...(used.at(-1)?.edits ?? []),
    ...unwrap(node, arms),
    ...calls,
  ]);
}

/** Removes the keywords and braces of an `if`, and moves what was inside them to the left. */
function unwrap(node: ts.IfStatement, arms: readonly ts.Statement[]): TextEdit[] {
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
