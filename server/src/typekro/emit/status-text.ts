import ts from "typescript";
import { code } from "../../text/words";
import { constantNamed } from "../fixes/to-cel";
import { isBuilderTranslated } from "../lowering/control-flow/status-builder";
import { STATUS_CONVERSIONS } from "../lowering/versions";
import { bare, chainRoot, descendants, isInside, isNamed, isReturned, operatorOf, syntaxOf } from "../values/syntax";
import type { Entry, Ref, Run, Value } from "../values/types";
import { holdsRef } from "../values/values";
import type { Context } from "./context";
import { joined, type Piece, pieceOf, textOf } from "./draft";
import { pathOf, presenceOf, referenceIn } from "./references";

// TypeKro makes CEL from the text of the status, and much of that is CEL that kro refuses.

interface Translating {
  readonly context: Context;
  readonly run: Run;
  /** TypeKro copies a ternary that tests the spec as it stands, and translates the rest. */
  readonly isCopied: boolean;
}

const COMPARISON = /^([=!]==?|[<>]=?)$/;
const LONGEST = 4000;

/**
 * The CEL for a field that is computed with operators in the `return`. It is `null` if that is not known, and nothing
 * for any other field.
 */
export function statusText(source: ts.Node, context: Context): Piece[] | null | undefined {
  const { run } = context;
  if (!run || run.outer || !isReturned(source, run)) return undefined;
  const node = inlined(source, run);
  // `String` leaves a reference as it is.
  const isConverted = (builtInAt(node, context) ?? "String") !== "String";
  if (!ts.isConditionalExpression(node) && !operatorOf(node) && !isConverted) return undefined;
  if (run.composition.buildStatus)
    return isBuilderTranslated(run) ? translated(node, { context, run, isCopied: false }) : undefined;
  const isCopied =
    node === bare(source) &&
    isOwnField(source) &&
    ts.isConditionalExpression(node) &&
    descendants(node.condition).some((each) => isNamed(each, run.specName));
  const translating = { context, run, isCopied };
  // Where the code gives a reference while TypeKro renders, that is all that it writes.
  const chosen = isCopied ? node : whileRendering(node, translating).node;
  const ref = chosen && refAt(chosen, translating);
  if (chosen && ref) return (ref.resource && pathOf(ref, context)) ?? null;
  return (chosen && translated(node, translating)) ?? null;
}

/** A template literal that is made from its text gets no `string(…)` round its parts. */
export function statusTemplate({ value, node: source }: Entry, context: Context): Piece[] | undefined {
  const { run } = context;
  const isRead =
    run &&
    !run.outer &&
    isReturned(source, run) &&
    (run.composition.buildStatus ? isBuilderTranslated(run) : !holdsRef(value));
  const node = isRead && inlined(source, run);
  if (!node || !ts.isTemplateExpression(node)) return undefined;
  const note = "TypeKro does not convert this part of the status. Use `Cel.expr` with `string(…)`.";
  const spans = node.templateSpans.map(({ expression, literal }) => {
    const pieces = translated(expression, { context, run, isCopied: false });
    return joined(
      "${",
      pieces?.map((piece) => ({ note, ...piece })),
      "}",
      pieceOf(literal.text, literal),
    );
  });
  return joined(pieceOf(node.head.text, node.head), ...spans);
}

/** The function whose text the status is made from. */
const statusFunction = ({ composition }: Run): Value => composition.buildStatus ?? composition.build;

/** Whether a value is that of a key of the returned object itself. */
function isOwnField({ parent }: ts.Node): boolean {
  const holder = ts.findAncestor(parent.parent.parent, (each) => bare(each) === each);
  return ts.isPropertyAssignment(parent) && !!holder && (ts.isReturnStatement(holder) || ts.isArrowFunction(holder));
}

/** TypeKro puts the value of a function's own `const` in place of its name. */
function inlined(source: ts.Node, run: Run): ts.Node {
  const [node, build] = [bare(source), statusFunction(run)];
  const value = ts.isIdentifier(node) ? constantNamed(node) : undefined;
  return value && build.kind === "function" && isInside(value, build.node) ? inlined(value, run) : node;
}

function refAt(node: ts.Node, { context }: Translating): Ref | undefined {
  const value =
    ts.isPropertyAccessExpression(node) || ts.isElementAccessExpression(node) ? context.values.get(node) : undefined;
  return value && !value.status && !value.faults ? referenceIn(value, context) : undefined;
}

/** The operand that JavaScript picks when the references are placeholders, and its truth. Neither, if unknown. */
function whileRendering(source: ts.Node, translating: Translating): { node?: ts.Node; truth?: boolean } {
  const node = inlined(source, translating.run);
  const [operator = "", of] = [operatorOf(node), (part: ts.Node) => whileRendering(part, translating)];
  if (ts.isConditionalExpression(node)) {
    const { truth } = of(node.condition);
    return truth === undefined ? {} : of(truth ? node.whenTrue : node.whenFalse);
  }
  if (ts.isBinaryExpression(node) && /^(&&|\|\||\?\?)$/.test(operator)) {
    const left = of(node.left);
    if (left.truth === undefined) return {};
    return operator !== "??" && left.truth === (operator === "&&") ? of(node.right) : left;
  }
  if (ts.isPrefixUnaryExpression(node) && operator === "!") {
    const { truth } = of(node.operand);
    return { node, truth: truth === undefined ? undefined : !truth };
  }
  if (refAt(node, translating)) return { node, truth: true };
  const readsRef = (part: ts.Node) =>
    descendants(inlined(part, translating.run)).some((each) => refAt(each, translating));
  const builtIn = builtInAt(node, translating.context);
  if (ts.isCallExpression(node) && node.arguments[0] && builtIn === "Boolean")
    return { node, truth: of(node.arguments[0]).truth };
  const isOnRef = ts.isBinaryExpression(node) && (readsRef(node.left) || readsRef(node.right));
  // A placeholder equals nothing, and is NaN as a number.
  return { node, truth: isOnRef ? operator.startsWith("!=") : undefined };
}

function translated(source: ts.Node, translating: Translating): Piece[] | undefined {
  const node = inlined(source, translating.run);
  const ref = refAt(node, translating);
  if (ref) return reference(ref, node, translating);
  const token = (text: string, at = node): Piece[] => [{ text, node: at }];
  if (ts.isStringLiteral(node)) return token(JSON.stringify(node.text));
  if (ts.isNumericLiteral(node)) return token(node.text);
  if (/^(true|false|null)$/.test(node.getText())) return token(node.getText());
  if (ts.isIdentifier(node)) return pasted(node, translating);
  if (ts.isCallExpression(node)) return translatedCall(node, translating);
  if (ts.isTemplateExpression(node) && translating.isCopied) return concatenation(node, translating);
  if (ts.isPropertyAccessExpression(node)) {
    const list = node.name.text === "length" && refAt(inlined(node.expression, translating.run), translating)?.resource;
    return list && !translating.isCopied
      ? joined(translated(node.expression, translating), token("."), pieceOf("length", node.name))
      : undefined;
  }
  const operand = (part: ts.Node) => {
    const inner = inlined(part, translating.run);
    const isGrouped = inner !== part && (ts.isBinaryExpression(inner) || ts.isConditionalExpression(inner));
    return isGrouped ? joined("(", translated(part, translating), ")") : translated(part, translating);
  };
  if (ts.isConditionalExpression(node)) {
    const test = asTest(node.condition, operand(node.condition), translating);
    return joined(test, token(" ? "), operand(node.whenTrue), token(" : "), operand(node.whenFalse));
  }
  const operator = operatorOf(node) ?? "";
  if (ts.isPrefixUnaryExpression(node)) {
    const asksIfSet = operator === "!" && translating.isCopied;
    if (operator === "!" && !asksIfSet && ts.isBinaryExpression(bare(node.operand))) {
      const note = "In the status, TypeKro drops the parentheses after `!`. Turn the test round, or use `Cel.expr`.";
      return joined({ text: operator, node, note }, translated(node.operand, translating));
    }
    const inner = operand(node.operand);
    return /^[!-]$/.test(operator)
      ? joined(token(operator), asksIfSet ? asTest(node.operand, inner, translating) : inner)
      : undefined;
  }
  if (!ts.isBinaryExpression(node)) return undefined;
  const isLogical = /^(&&|\|\||\?\?)$/.test(operator);
  if (!isLogical && !COMPARISON.test(operator) && !/^[-+*/%]$/.test(operator)) return undefined;
  const [left, right] = [operand(node.left), operand(node.right)];
  if (!left || !right || textOf(left).length > LONGEST) return undefined;
  if (isLogical && translating.isCopied) {
    const [first, second] =
      operator === "??"
        ? [left, right]
        : [asTest(node.left, left, translating), asTest(node.right, right, translating)];
    return joined(first, token(` ${operator} `, node.operatorToken), second);
  }
  const optional = translating.isCopied && COMPARISON.test(operator) ? refAt(bare(node.left), translating) : undefined;
  if (optional?.optional && !optional.resource) {
    const guard = operator.startsWith("!") ? `!(${presenceOf(optional)}) || ` : `${presenceOf(optional)} && `;
    return joined(`(${guard}`, left, token(` ${operator.slice(0, 2)} `), right, ")");
  }
  return isLogical && !(operator === "&&" && looksBoolean(left) && looksBoolean(right))
    ? byNull(node, left, right)
    : joined(left, token(` ${operator.slice(0, 2)} `), right);
}

/** The name of the function of JavaScript's own that is called, if TypeKro may meet it in the status. */
function builtInAt(node: ts.Node, { values }: Context): string | undefined {
  const callee = ts.isCallExpression(node) ? values.get(node.expression) : undefined;
  const name = callee?.kind === "api" && callee.owner === "global" ? callee.name : undefined;
  return name && (STATUS_CONVERSIONS.has(name) || name.startsWith("Math.")) ? name : undefined;
}

function translatedCall(call: ts.CallExpression, translating: Translating): Piece[] | undefined {
  const { expression: callee, arguments: given } = call;
  const name = builtInAt(call, translating.context);
  const args = given.map((each, index) => joined(index > 0 ? ", " : "", translated(each, translating)));
  const conversion = name && !translating.isCopied ? STATUS_CONVERSIONS.get(name) : undefined;
  if (name && conversion) {
    const note = `In the status, TypeKro writes ${code(`${name}(a)`)} as ${code(conversion.join("a"))}. Use \`Cel.expr\`.`;
    const [opening, closing] = conversion.map((text): Piece[] => [{ text, node: callee, note }]);
    return joined(opening, args[0], closing);
  }
  // These become ternaries, which kro takes. Any other call is copied as it stands.
  if (!translating.isCopied && (!name || /^Math\.(min|max|abs)$/.test(name))) return undefined;
  if (!ts.isPropertyAccessExpression(callee))
    return name ? joined(pieceOf(name, callee), "(", ...args, ")") : undefined;
  const isOnRef = refAt(inlined(callee.expression, translating.run), translating);
  const receiver = name ? pieceOf("Math", callee.expression) : isOnRef && translated(callee.expression, translating);
  return joined(receiver, ".", pieceOf(callee.name.text, callee.name), "(", ...args, ")");
}

/** In a ternary that it copies, TypeKro joins the parts of a template literal with `+`. */
function concatenation({ head, templateSpans }: ts.TemplateExpression, translating: Translating): Piece[] | undefined {
  const note =
    "TypeKro joins the parts of this template literal with `+`, and converts none. Use `Cel.expr` with `string(…)`.";
  const text = (node: ts.TemplateLiteralLikeNode) => (node.text ? [[{ text: JSON.stringify(node.text), node }]] : []);
  const parts = [
    ...text(head),
    ...templateSpans.flatMap(({ expression, literal }) => [
      joined("(", translated(expression, translating), ")"),
      ...text(literal),
    ]),
  ];
  const plus: Piece = { text: " + ", node: head.parent, note };
  return joined("(", ...parts.map((part, index) => joined(index > 0 ? plus : "", part)), ")");
}

function reference(ref: Ref, node: ts.Node, { context, isCopied }: Translating): Piece[] | undefined {
  const [root, ...steps] = pathOf(ref, context)?.map((step) => withOptionalIndex(step, isCopied ? "." : "?")) ?? [];
  if (!root || !ref.resource || !isCopied) return root && [root, ...steps];
  const variable = chainRoot(node);
  if (!ts.isIdentifier(variable) || context.values.get(variable)?.kind !== "resource") return undefined;
  const note = `TypeKro copies a ternary that tests the spec with its variables' names. Give the variable the name of the id, ${code(root.text)}, or use \`Cel.expr\`.`;
  return [variable.text === root.text ? root : { text: variable.text, node: variable, note }, ...steps];
}

function withOptionalIndex(step: Piece, mark: string): Piece {
  const { text, node } = step;
  if (!text.startsWith("[") || !node || !ts.isElementAccessExpression(node) || !node.questionDotToken) return step;
  const note = `In the status, TypeKro writes \`?.[\` as ${code(`${mark}[`)}. Use \`Cel.expr\`.`;
  return { text: mark + text, node: node.questionDotToken, note };
}

/** A name from outside the function, whose value TypeKro cannot see. */
function pasted(name: ts.Identifier, { run }: Translating): Piece[] | undefined {
  const declares = (node: ts.Node) =>
    (ts.isVariableDeclaration(node) || ts.isBindingElement(node) || ts.isParameter(node)) &&
    isNamed(node.name, name.text);
  if (syntaxOf(statusFunction(run)).some(declares)) return undefined;
  const note = "TypeKro copies the name of a constant from outside the function. Declare it inside, or use `Cel.expr`.";
  return [{ text: name.text, node: name, ...(name.text !== "undefined" && { note }) }];
}

const hasComparison = (text: string): boolean => / ([=!<>]=|[<>]) /.test(text);

/** TypeKro goes by the text: a comparison, a negation, or a field with one of a few names. */
function looksBoolean(pieces: readonly Piece[]): boolean {
  const text = textOf(pieces);
  if (/^\(*(!|bool\(|(true|false)$)/.test(text)) return true;
  return hasComparison(text)
    ? !text.includes("?") && !pieces.some(({ node }) => node && ts.isOptionalChain(node))
    : /\.(ready|available|enabled|healthy|succeeded|success)$/i.test(text);
}

function byNull({ operatorToken }: ts.BinaryExpression, left: Piece[], right: Piece[]): Piece[] | undefined {
  const operator = operatorToken.getText();
  const [first, second] = operator === "&&" ? [right, left] : [left, right];
  const form = operator === "&&" ? "a != null ? b : a" : "a != null ? a : b";
  const note = `In the status, TypeKro writes this ${code(`a ${operator} b`)} as ${code(form)}. Use \`Cel.expr\`${operator === "??" ? " or `Cel.default`" : ""}.`;
  const token = (text: string): Piece => ({ text, node: operatorToken, note });
  return joined("((", left, ")", token(" != null ? "), first, token(" : "), second, ")");
}

/** What becomes of a value that is used as a test. */
function asTest(source: ts.Node, pieces: Piece[] | undefined, translating: Translating): Piece[] | undefined {
  const node = inlined(source, translating.run);
  const ref = refAt(node, translating);
  if (translating.isCopied) return ref?.optional && !ref.resource ? [{ text: `(${presenceOf(ref)})`, node }] : pieces;
  const text = textOf(pieces ?? []);
  if (!pieces || hasComparison(text) || / (&&|\|\|) /.test(text) || /^(!|bool\()/.test(text)) return pieces;
  const note =
    'In the status, TypeKro tests a value by comparing it with `null`, `""`, `false` and `0`. Compare it yourself, or use `Cel.has`.';
  const comparisons = ["null", '""', "false", "0"].map((falsy, index) =>
    joined(index > 0 ? " && " : "", pieces, { text: ` != ${falsy}`, node: source, note }),
  );
  return joined(...comparisons);
}
