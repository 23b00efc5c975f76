import ts from "typescript";
import { replace, type TextEdit } from "../../text/edit";
import { type Fix, unsafeFix } from "../../text/finding";
import { lineStart, nextLineStart } from "../../text/lines";
import { rangeOf } from "../values/places";

/** For an argument of `.dependsOn(…)`. */
export function removeCallFix(argument: ts.Node): Fix[] {
  const call = argument.parent;
  if (!ts.isCallExpression(call) || call.arguments.length > 1 || !ts.isPropertyAccessExpression(call.expression))
    return [];
  const receiver = call.expression.expression;
  const { text } = call.getSourceFile();
  const alone = ts.isIdentifier(receiver) && ts.isExpressionStatement(call.parent) && ts.isBlock(call.parent.parent);
  const line = { start: lineStart(text, call.getStart()), end: nextLineStart(text, call.end) };
  const statement = text.slice(line.start, line.end).trim() === call.parent.getText() ? line : rangeOf(call.parent);
  return unsafeFix("Remove the dependency", [replace(alone ? statement : { start: receiver.end, end: call.end }, "")]);
}

export function propertyRemoval(property: ts.Node): TextEdit[] | undefined {
  if (!ts.isObjectLiteralExpression(property.parent)) return undefined;
  const { text } = property.getSourceFile();
  const [start, end] = [
    property.getStart(),
    property.end + (/^\s*,[ \t]*/.exec(text.slice(property.end))?.[0].length ?? 0),
  ];
  const lines = { start: lineStart(text, start), end: nextLineStart(text, end) };
  const alone = (text.slice(lines.start, start) + text.slice(end, lines.end)).trim() === "";
  if (alone) return [replace(lines, "")];
  // The last of a line has no comma after it, so the one before it goes.
  const before = end === property.end ? (/,[ \t]*$/.exec(text.slice(lines.start, start))?.[0] ?? "") : "";
  return [replace({ start: start - before.length, end }, "")];
}
