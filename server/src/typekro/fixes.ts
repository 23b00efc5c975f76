import ts from "typescript";
import { insert, replace, surround, type TextEdit } from "../text/edit";
import { type Fix, safeFix, unsafeFix } from "../text/finding";
import { indentAt, lineBreakOf, lineStart, nextLineStart } from "../text/lines";
import type { Machine } from "./frame";
import { bare, descendants, operatorOf, rangeOf, wrapped } from "./syntax";
import { type Parts, testCel, toCel } from "./to-cel";
import { isRef, type Ref } from "./values";

export const stringLiteral = (text: string): string =>
  `'${JSON.stringify(text).slice(1, -1).replaceAll('\\"', '"').replaceAll("'", "\\'")}'`;

/** The name by which the file has one of TypeKro's exports, and the edit that imports it if it has none. */
export function importing(name: string, file: ts.SourceFile): { local: string; edits: TextEdit[] } {
  const imports = file.statements.filter(ts.isImportDeclaration);
  const named = imports.flatMap(({ importClause, moduleSpecifier }) => {
    const bindings = importClause?.phaseModifier ? undefined : importClause?.namedBindings;
    const isMain = ts.isStringLiteral(moduleSpecifier) && moduleSpecifier.text === "typekro";
    return bindings && ts.isNamedImports(bindings) ? bindings.elements.map((element) => ({ element, isMain })) : [];
  });
  const present = named.find(({ element }) => (element.propertyName ?? element.name).text === name);
  if (present) return { local: present.element.name.text, edits: [] };
  const first = named.find(({ isMain }) => isMain)?.element;
  const line = `import { ${name} } from 'typekro';${lineBreakOf(file.text)}`;
  return {
    local: name,
    edits: [first ? insert(first.getStart(), `${name}, `) : insert(file.statements[0]?.getStart() ?? 0, line)],
  };
}

function celCall(parts: Parts, file: ts.SourceFile): { text: string; edits: TextEdit[] } {
  const joined: Parts[number][] = [];
  for (const part of parts) {
    const last = joined.at(-1);
    if (typeof part === "string" && typeof last === "string") joined.splice(-1, 1, last + part);
    else joined.push(part);
  }
  const { local, edits } = importing("Cel", file);
  return {
    text: `${local}.expr(${joined.map((part) => (typeof part === "string" ? stringLiteral(part) : part.code)).join(", ")})`,
    edits,
  };
}

/** A rewrite of the whole node would lose them. */
function holdsComments(node: ts.Node): boolean {
  const { text } = node.getSourceFile();
  const inside = descendants(node)
    .flatMap((each) => [each.pos, each.end])
    .filter((at) => at > node.getStart() && at < node.end);
  return inside.some((at) => ts.getLeadingCommentRanges(text, at) ?? ts.getTrailingCommentRanges(text, at));
}

export function replaceWithCel(title: string, node: ts.Node, parts: Parts | undefined): Fix[] {
  if (!parts || holdsComments(node)) return [];
  const { text, edits } = celCall(parts, node.getSourceFile());
  return unsafeFix(title, [...edits, replace(rangeOf(node), text)]);
}

/** The whole computation that `node` is a step of. */
function outermost(node: ts.Node): ts.Node {
  const { parent } = wrapped(node);
  const isOperand = operatorOf(parent) !== undefined && !/^(.?.?[^=!<>]=|=|\?\?|,)$/.test(operatorOf(parent) ?? "");
  const isStep =
    (ts.isPropertyAccessExpression(parent) || ts.isCallExpression(parent)) && bare(parent.expression) === node;
  const isTest = ts.isConditionalExpression(parent) && bare(parent.condition) === node;
  return isOperand || isStep || isTest || ts.isTemplateSpan(parent)
    ? outermost(ts.isTemplateSpan(parent) ? parent.parent : parent)
    : node;
}

/** Where the result is a field's value, at once or through a `return`. Anywhere else, JavaScript may go on to use it. */
function isFinal(node: ts.Node): boolean {
  const { parent } = wrapped(node);
  const holders = [ts.isPropertyAssignment, ts.isArrayLiteralExpression, ts.isReturnStatement, ts.isArrowFunction];
  if (holders.some((is) => is(parent))) return true;
  if (!ts.isVariableDeclaration(parent) || !ts.isIdentifier(parent.name)) return false;
  const { name } = parent;
  const uses = descendants(parent.parent.parent.parent).filter(
    (each) => each !== name && ts.isIdentifier(each) && each.text === name.text,
  );
  return uses.every((use) => ts.isShorthandPropertyAssignment(use.parent) || ts.isPropertyAssignment(use.parent));
}

export function celFix(step: ts.Node, { values }: Machine): Fix[] {
  const node = outermost(step);
  return isFinal(node) ? replaceWithCel("Compute it in CEL with `Cel.expr`", node, toCel(node, { values })) : [];
}

/** For `a + b` on strings. */
export function templateFix(step: ts.Node, { values }: Machine): Fix[] {
  let node = step;
  while (operatorOf(node.parent) === "+") node = node.parent;
  if (operatorOf(node) !== "+" || holdsComments(node)) return [];
  const operands = (each: ts.Node): ts.Node[] =>
    ts.isBinaryExpression(each) && operatorOf(each) === "+" ? [...operands(each.left), each.right] : [each];
  const piece = (each: ts.Node) => {
    if (ts.isStringLiteral(each))
      return JSON.stringify(each.text)
        .slice(1, -1)
        .replaceAll('\\"', '"')
        .replace(/`|\$(?=\{|$)/g, "\\$&");
    return ts.isTemplateLiteral(each) ? each.getText().slice(1, -1) : `\${${each.getText()}}`;
  };
  const isText = (each: ts.Node) => {
    const value = values.get(each);
    return value?.kind === "ref"
      ? value.shape.kind === "string"
      : ts.isStringLiteral(each) || ts.isTemplateLiteral(each);
  };
  // Until a string is met, `+` adds numbers.
  if (!operands(node).slice(0, 2).some(isText)) return [];
  return safeFix("Use a template literal", [replace(rangeOf(node), `\`${operands(node).map(piece).join("")}\``)]);
}

export function explicitTrueFix(node: ts.Node, { path }: Ref): Fix[] {
  const isPlain = path.length === 1 && ts.isPropertyAccessExpression(node) && operatorOf(wrapped(node).parent) !== "!";
  return isPlain ? unsafeFix("Compare with `true`", [insert(node.end, " === true")]) : [];
}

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
    isFlag ? { text: test.getText(), edits: [] } : celCall(holds, file),
    celCall(["!(", ...holds, ")"], file),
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

export function stringFix(node: ts.Node, ref: Ref): Fix[] {
  if (ref.optional || !ts.isPropertyAssignment(node.parent)) return [];
  const inner = ts.isTemplateExpression(node)
    ? node.templateSpans[0]?.expression
    : ts.isCallExpression(node)
      ? undefined
      : node;
  if (inner !== node) {
    const argument = ts.isCallExpression(node) && node.expression.getText() === "String" ? node.arguments[0] : inner;
    return replaceWithCel(
      "Convert it with CEL's `string`",
      node,
      argument && ["string(", { code: argument.getText() }, ")"],
    );
  }
  const { local, edits } = importing("Cel", node.getSourceFile());
  return unsafeFix("Convert it with CEL's `string`", [
    ...edits,
    ...surround(rangeOf(node), `${local}.expr('string(', `, ", ')')"),
  ]);
}
