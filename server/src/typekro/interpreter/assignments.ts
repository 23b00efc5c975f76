import ts from "typescript";
import { afterWrite } from "../lowering/control-flow/choices";
import { noteAlias } from "../lowering/library/runs";
import { indexed, setMember } from "../lowering/placeholders/members";
import { noteStored } from "../lowering/placeholders/unknown-call";
import { unknownFrom } from "../values/derived";
import type { Frame } from "../values/frame";
import { findVariable, variableValue } from "../values/scope";
import { bare, keyText } from "../values/syntax";
import type { Value } from "../values/types";
import { isPlain, plain, UNKNOWN } from "../values/values";

/** Writes to a variable, a member or a pattern of them. `source` is the expression that gave the value. */
export function assign(target: ts.Node, value: Value, source: ts.Node, frame: Frame): void {
  const node = bare(target);
  const evaluate = (each: ts.Node) => frame.machine.evaluator.evaluate(each, frame);
  const part = (inner: ts.Node, key: Value) => assign(inner, indexed(value, key, inner, frame), source, frame);
  if (ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node)) {
    const keyNode = ts.isPropertyAccessExpression(node) ? node.name : node.argumentExpression;
    const key = ts.isPropertyAccessExpression(node) ? plain(node.name.text) : evaluate(keyNode);
    const holder = evaluate(node.expression);
    if (holder.kind === "unknown" && !holder.via) noteStored(value, node.expression, frame);
    setMember(holder, key, { value, node: source, key: keyNode }, frame);
  } else if (ts.isIdentifier(node)) {
    const variable = findVariable(frame.scope, node.text);
    const before = variableValue(frame.scope, node.text) ?? UNKNOWN;
    if (variable) variable.value = afterWrite(before, value, variable.createdUnder, frame, "value");
    noteAlias(node.text, value, frame);
  } else if (ts.isArrayLiteralExpression(node)) {
    for (const [index, element] of node.elements.entries()) part(element, plain(index));
  } else if (ts.isObjectLiteralExpression(node)) {
    for (const each of node.properties) {
      const key = each.name && keyText(each.name);
      const inner = ts.isPropertyAssignment(each) ? each.initializer : (each.name ?? each);
      part(
        inner,
        key === undefined || ("objectAssignmentInitializer" in each && each.objectAssignmentInitializer)
          ? UNKNOWN
          : plain(key),
      );
    }
  } else if (ts.isBinaryExpression(node)) {
    assign(node.left, isPlain(value, undefined) ? evaluate(node.right) : value, source, frame);
  } else if (ts.isSpreadElement(node) || ts.isSpreadAssignment(node)) {
    assign(node.expression, unknownFrom([value]), source, frame);
  }
}
