import ts from "typescript";
import { faultsOf } from "../values/derived";
import type { Machine } from "../values/frame";
import { bare, calleeText, isFunction, keyText, operatorOf } from "../values/syntax";
import type { Value } from "../values/types";
import { isRef } from "../values/values";

/** The arguments of a `Cel.expr`: CEL text, and TypeScript that gives a reference. */
export type CelParts = readonly (string | { readonly code: string })[];

interface Context {
  readonly values: Machine["values"];
  /** The parameter of the callback that is being translated. */
  readonly item?: string | undefined;
}

/** Joins the pieces, or gives nothing if one of them could not be translated. */
function all(...pieces: (string | CelParts | undefined)[]): CelParts | undefined {
  return pieces.includes(undefined) ? undefined : pieces.flatMap((piece) => piece ?? []);
}

const between = (pieces: readonly (CelParts | undefined)[], separator: string) =>
  all(...pieces.flatMap((piece, index) => (index > 0 ? [separator, piece] : [piece])));

const METHODS = new Map([
  ["toLowerCase", "lowerAscii"],
  ["toUpperCase", "upperAscii"],
  ["replaceAll", "replace"],
  ["some", "exists"],
  ["every", "all"],
  ...["trim", "split", "join", "startsWith", "endsWith", "map", "filter"].map((name) => [name, name] as const),
]);

const OPERATORS = /^([=!]==?|[<>]=?|&&|\|\||[-+*%])$/;

/** The CEL that means what this JavaScript meant, if it is simple enough to say. */
export function toCel(source: ts.Node, context: Context): CelParts | undefined {
  const node = bare(source);
  const value = context.values.get(node);
  const nested = (child: ts.Node) => operandCel(child, context);
  if (ts.isStringLiteralLike(node)) return [JSON.stringify(node.text)];
  if (ts.isNumericLiteral(node)) return [node.text];
  if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) return nameCel(node, context);
  if (ts.isTemplateExpression(node)) return templateCel(node, context);
  if (ts.isConditionalExpression(node)) {
    return all(testCel(node.condition, context), " ? ", nested(node.whenTrue), " : ", nested(node.whenFalse));
  }
  if (ts.isPrefixUnaryExpression(node) && operatorOf(node) === "!") return testCel(node, context);
  if (ts.isBinaryExpression(node)) return binaryCel(node, context);
  if (ts.isElementAccessExpression(node))
    return all(nested(node.expression), "[", nested(node.argumentExpression), "]");
  if (ts.isArrayLiteralExpression(node)) return all("[", between(node.elements.map(nested), ", "), "]");
  if (ts.isObjectLiteralExpression(node)) return objectCel(node, context);
  if (ts.isCallExpression(node)) return callCel(node, context);
  return value?.kind === "plain" && typeof value.value === "boolean" ? [String(value.value)] : undefined;
}

function operandCel(node: ts.Node, context: Context): CelParts | undefined {
  const parts = toCel(node, context);
  const inner = bare(node);
  const compound = ts.isBinaryExpression(inner) || ts.isConditionalExpression(inner) || ts.isTemplateExpression(inner);
  return compound ? all("(", parts, ")") : parts;
}

function nameCel(node: ts.Identifier | ts.PropertyAccessExpression, context: Context): CelParts | undefined {
  const { values, item } = context;
  const value = values.get(node);
  const text = node.getText();
  if (item && (text === item || text.startsWith(`${item}.`))) return [text];
  if (value && isRef(value) && faultsOf(value).length === 0)
    return value.optional || value.path.length === 0 ? undefined : [{ code: text }];
  if (
    ts.isPropertyAccessExpression(node) &&
    node.name.text === "length" &&
    values.get(node.expression)?.kind === "ref"
  ) {
    return all("size(", toCel(node.expression, context), ")");
  }
  const constant = ts.isIdentifier(node) ? constantNamed(node) : undefined;
  return constant && operandCel(constant, context);
}

/** The initializer of a `const` of this name, in the nearest block that has one. */
export function constantNamed(name: ts.Identifier): ts.Expression | undefined {
  for (let scope = name.parent; scope; scope = scope.parent) {
    if (isFunction(scope) && scope.parameters.some((each) => each.name.getText().includes(name.text))) return undefined;
    const statements = ts.isBlock(scope) || ts.isSourceFile(scope) ? scope.statements : [];
    const found = statements
      .flatMap((each) => (ts.isVariableStatement(each) ? [...each.declarationList.declarations] : []))
      .find((each) => keyText(each.name) === name.text);
    if (found) return found.parent.flags & ts.NodeFlags.Const && found.end < name.pos ? found.initializer : undefined;
  }
  return undefined;
}

/** JavaScript's truthiness, which CEL lacks. */
export function testCel(source: ts.Node, context: Context): CelParts | undefined {
  const node = bare(source);
  const operator = operatorOf(node);
  if (ts.isPrefixUnaryExpression(node) && operator === "!") return all("!(", testCel(node.operand, context), ")");
  if (ts.isBinaryExpression(node) && (operator === "&&" || operator === "||")) {
    return all("(", testCel(node.left, context), ")", ` ${operator} `, "(", testCel(node.right, context), ")");
  }
  const value = context.values.get(node);
  if (ts.isPropertyAccessExpression(node) && node.name.text === "length") return all(toCel(node, context), " > 0");
  if (!value || !isRef(value) || value.resource || faultsOf(value).length > 0) return toCel(node, context);
  const { optional, shape, path, defaulted } = value;
  if (!optional && shape.kind === "string") return all(toCel(node, context), ' != ""');
  if (!optional) return shape.kind === "boolean" ? toCel(node, context) : undefined;
  const field = { code: node.getText() };
  if (path.length > 1 || defaulted) return undefined;
  return ["has(", field, ")", ...(shape.kind === "boolean" ? [" && ", field] : [])];
}

function binaryCel(node: ts.BinaryExpression, context: Context): CelParts | undefined {
  const operator = operatorOf(node) ?? "";
  const sides = [node.left, node.right];
  // As a value, `a && 'x'` gives one of its operands, where CEL gives a boolean.
  if (operator === "&&" || operator === "||")
    return sides.every((side) => isBoolean(context.values.get(side))) ? testCel(node, context) : undefined;
  if (!OPERATORS.test(operator)) return undefined;
  // CEL mixes neither integers with floats nor numbers with strings.
  const mixes = (side: ts.Node) => {
    const value = context.values.get(side);
    return value?.kind === "ref"
      ? value.shape.kind === "number"
      : value?.kind === "plain" && typeof value.value === "number" && value.value % 1 > 0;
  };
  if (/^[-+*%]$/.test(operator) && sides.some(mixes)) return undefined;
  return all(operandCel(node.left, context), ` ${operator.slice(0, 2)} `, operandCel(node.right, context));
}

const isBoolean = (value: Value | undefined): boolean =>
  value?.kind === "ref" ? value.shape.kind === "boolean" : value?.kind === "plain" && typeof value.value === "boolean";

function templateCel(node: ts.TemplateExpression, context: Context): CelParts | undefined {
  const text = (part: ts.TemplateLiteralLikeNode): CelParts[] => (part.text ? [[JSON.stringify(part.text)]] : []);
  const spans = node.templateSpans.flatMap((span) => [
    all("string(", toCel(span.expression, context), ")"),
    ...text(span.literal),
  ]);
  return between([...text(node.head), ...spans], " + ");
}

function objectCel({ properties }: ts.ObjectLiteralExpression, context: Context): CelParts | undefined {
  const pieces: (CelParts | undefined)[] = [];
  const entries: (CelParts | undefined)[] = [];
  const flush = () => entries.length > 0 && pieces.push(all("{", between(entries.splice(0), ", "), "}"));
  for (const property of properties) {
    if (ts.isSpreadAssignment(property)) {
      flush();
      pieces.push(operandCel(property.expression, context));
      continue;
    }
    const { name } = property;
    const key = ts.isComputedPropertyName(name) ? toCel(name.expression, context) : [JSON.stringify(keyText(name))];
    const value = ts.isPropertyAssignment(property) ? property.initializer : name;
    entries.push(all(key, ": ", toCel(value, context)));
  }
  flush();
  const [first = properties.length === 0 ? ["{}"] : undefined, ...others] = pieces;
  return all(first, ...others.map((other) => all(".merge(", other, ")")));
}

function callCel(node: ts.CallExpression, context: Context): CelParts | undefined {
  const callee = bare(node.expression);
  const method = METHODS.get(calleeText(node));
  if (!method || !ts.isPropertyAccessExpression(callee)) return undefined;
  const [callback] = node.arguments;
  const receiver = operandCel(callee.expression, context);
  if (!callback || !isFunction(callback)) {
    const given = node.arguments.map((each) => toCel(each, context));
    const args = method === "join" && !callback ? ['","'] : between(given, ", ");
    return all(receiver, `.${method}(`, args, ")");
  }
  const item =
    callback.parameters.length === 1 && callback.parameters[0] ? keyText(callback.parameters[0].name) : undefined;
  return item && callback.body
    ? all(receiver, `.${method}(${item}, `, toCel(callback.body, { ...context, item }), ")")
    : undefined;
}
