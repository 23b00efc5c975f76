import ts from "typescript";
import { compileRegex } from "../../cel/regex";
import { faultsOf } from "../values/derived";
import type { Machine } from "../values/frame";
import { fieldShape } from "../values/shape";
import {
  bare,
  calleeText,
  chainRoot,
  isFunction,
  isLength,
  keyText,
  mentions,
  operatorOf,
  resultOf,
} from "../values/syntax";
import type { Ref, Value } from "../values/types";
import { isPlain, isRef, jsonOf } from "../values/values";

/** The arguments of a `Cel.expr`: CEL text, and TypeScript that gives a reference or a constant. */
export type CelParts = readonly (string | { readonly code: string })[];

interface Context {
  readonly values: Machine["values"];
  /** The CEL for these nodes, whatever they say. */
  readonly given?: ReadonlyMap<ts.Node, CelParts>;
  /** The parameters of the callbacks that are being translated. */
  readonly items?: readonly string[];
  /** In a helper's body: its arguments by name, and the context of its call. */
  readonly helper?: { readonly node: ts.Node; readonly args: ReadonlyMap<string, ts.Node>; readonly caller: Context };
  /** The fields that a test round this code has found to be set. */
  readonly present?: readonly string[];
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

const OPERATORS = /^([=!]==?|[<>]=?|[-+*%])$/;

/** The CEL that means what this JavaScript meant, if it is simple enough to say. */
export function toCel(source: ts.Node, context: Context): CelParts | undefined {
  const node = bare(source);
  const nested = (child: ts.Node) => operandCel(child, context);
  const given = context.given?.get(node);
  if (given) return given;
  if (ts.isStringLiteralLike(node)) return [JSON.stringify(node.text)];
  if (ts.isNumericLiteral(node)) return [node.text];
  if (node.kind === ts.SyntaxKind.TrueKeyword || node.kind === ts.SyntaxKind.FalseKeyword) return [node.getText()];
  if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) return nameCel(node, context);
  if (ts.isTemplateExpression(node)) return templateCel(node, context);
  if (ts.isConditionalExpression(node)) {
    const whenTrue = operandCel(node.whenTrue, knowing(node.condition, context));
    return all(testCel(node.condition, context), " ? ", whenTrue, " : ", nested(node.whenFalse));
  }
  if (ts.isPrefixUnaryExpression(node) && operatorOf(node) === "!") return testCel(node, context);
  if (ts.isBinaryExpression(node)) return binaryCel(node, context);
  if (ts.isElementAccessExpression(node)) {
    if (refAt(node, context)?.path.length === 1) return nameCel(node, context);
    // The whole table goes into the RGD, so it must not be something like `process.env`.
    if (context.values.get(node.expression)?.kind === "unknown") return undefined;
    return all(nested(node.expression), "[", nested(node.argumentExpression), "]");
  }
  if (ts.isArrayLiteralExpression(node))
    return all(
      "[",
      between(
        node.elements.map((each) => itemCel(each, context)),
        ", ",
      ),
      "]",
    );
  if (ts.isObjectLiteralExpression(node)) return objectCel(node, context);
  return ts.isCallExpression(node) ? callCel(node, context) : undefined;
}

function operandCel(node: ts.Node, context: Context): CelParts | undefined {
  const parts = toCel(node, context);
  const inner = bare(node);
  const compound = ts.isBinaryExpression(inner) || ts.isConditionalExpression(inner) || ts.isTemplateExpression(inner);
  return compound ? all("(", parts, ")") : parts;
}

/** kro takes a map for an item that is an object only if it has no type. */
const itemCel = (node: ts.Node, context: Context): CelParts | undefined =>
  ts.isObjectLiteralExpression(bare(node)) ? all("dyn(", toCel(node, context), ")") : toCel(node, context);

function refAt(node: ts.Node, { values }: Context): Ref | undefined {
  const inner = bare(node);
  const value = ts.isBinaryExpression(inner) ? undefined : values.get(inner);
  return value && isRef(value) && faultsOf(value).length === 0 ? value : undefined;
}

/** The TypeScript that reads the same field where the fix is written, which may be outside a helper. */
function codeOf(node: ts.Node, { helper }: Context): CelParts | undefined {
  if (!helper) return [{ code: node.getText() }];
  const root = chainRoot(node);
  const argument = root.getStart() === node.getStart() ? helper.args.get(root.getText()) : undefined;
  const [head] = (argument && ts.isIdentifier(chainRoot(argument)) && codeOf(argument, helper.caller)) || [];
  return typeof head === "object" ? [{ code: head.code + node.getText().slice(root.getWidth()) }] : undefined;
}

function nameCel(node: ts.Node, context: Context): CelParts | undefined {
  const { values, items, helper } = context;
  const value = values.get(node);
  if (isLength(node)) return all("size(", toCel(keysOwner(node.expression), context), ")");
  if (items?.includes(chainRoot(node).getText())) return [node.getText().replaceAll("?.", ".")];
  const argument = helper?.args.get(node.getText());
  if (helper && argument) return operandCel(argument, helper.caller);
  const ref = value?.via ?? refAt(node, context);
  if (ref) return ref.path.length > 0 && guardsOf(node, context)?.length === 0 ? codeOf(node, context) : undefined;
  const json = value && jsonOf(value);
  // A constant keeps its name, since it may be an option that differs for each caller.
  if (json !== undefined && helper) return helper.args.has(chainRoot(node).getText()) ? undefined : [json];
  if (json !== undefined || (value?.kind === "unknown" && !value.opaque && !value.from && !helper))
    return [{ code: /^[-\dtf]/.test(json ?? "") ? node.getText() : `JSON.stringify(${node.getText()})` }];
  const constant = ts.isIdentifier(node) ? constantNamed(node) : undefined;
  return constant && operandCel(constant, context);
}

/** The initializer of a `const` of this name, in the nearest block that has one. */
export function constantNamed(name: ts.Identifier): ts.Expression | undefined {
  for (let scope = name.parent; scope; scope = scope.parent) {
    if (isFunction(scope) && scope.parameters.some((each) => mentions(each.name, name.text))) return undefined;
    const statements = ts.isBlock(scope) || ts.isSourceFile(scope) ? scope.statements : [];
    const found = statements
      .flatMap((each) => (ts.isVariableStatement(each) ? [...each.declarationList.declarations] : []))
      .find((each) => keyText(each.name) === name.text);
    if (found) return found.parent.flags & ts.NodeFlags.Const && found.end < name.pos ? found.initializer : undefined;
  }
  return undefined;
}

/** The `map` of `Object.keys(map)`. */
const keysOwner = (node: ts.Node): ts.Node =>
  (ts.isCallExpression(node) && node.expression.getText() === "Object.keys" && node.arguments[0]) || node;

/** The `has(…)` tests that must hold before the field is read. */
function guardsOf(source: ts.Node, context: Context): (CelParts | undefined)[] | undefined {
  const node = bare(source);
  if (isLength(node)) return guardsOf(node.expression, context);
  const ref = refAt(node, context);
  if (!ref?.optional || context.present?.some((path) => `${path}.`.startsWith(`${ref.path.join(".")}.`))) return [];
  if (ref.defaulted) return undefined;
  const has = all("has(", codeOf(node, context), ")");
  const holder = ts.isPropertyAccessExpression(node) ? node.expression : undefined;
  const parent = holder && refAt(holder, context);
  if (!holder || !parent) return ref.path.length === 1 ? [has] : undefined;
  const outer = guardsOf(holder, context);
  return outer && (fieldShape(parent.shape, ref.path.at(-1) ?? "")?.optional ? [...outer, has] : outer);
}

/** The context in which `test` has held. */
function knowing(test: ts.Node, context: Context): Context {
  const node = bare(test);
  if (ts.isBinaryExpression(node) && operatorOf(node) === "&&") return knowing(node.right, knowing(node.left, context));
  const isSet = ts.isBinaryExpression(node) && /^!==?$/.test(operatorOf(node) ?? "") && isAbsence(node.right);
  const ref = refAt(isSet ? node.left : isLength(node) ? node.expression : node, context);
  return ref ? { ...context, present: [...(context.present ?? []), ref.path.join(".")] } : context;
}

const isAbsence = (node: ts.Node): boolean => /^(undefined|null|void 0)$/.test(node.getText());

/** A test of a field that may be absent, in which case the answer is `otherwise`. */
function guarded(
  field: ts.Node,
  context: Context,
  test: (context: Context) => CelParts | undefined,
  otherwise = false,
): CelParts | undefined {
  const guards = guardsOf(field, context);
  if (!guards?.length) return guards && test(context);
  const [has, rest] = [between(guards, " && "), test(knowing(field, context))];
  return otherwise ? all("!(", has, ") || ", rest) : all(has, " && ", rest);
}

const isSetCel = (field: ts.Node, context: Context): CelParts | undefined => {
  const guards = refAt(field, context) && guardsOf(field, context);
  return guards && (guards.length > 0 ? between(guards, " && ") : ["true"]);
};

/** JavaScript's truthiness, which CEL lacks. */
export function testCel(source: ts.Node, context: Context): CelParts | undefined {
  const node = bare(source);
  const operator = operatorOf(node);
  if (ts.isPrefixUnaryExpression(node) && operator === "!") {
    const inner = bare(node.operand);
    if (ts.isPrefixUnaryExpression(inner) && operatorOf(inner) === "!") return testCel(inner.operand, context);
    return all("!(", testCel(inner, context), ")");
  }
  if (ts.isBinaryExpression(node) && (operator === "&&" || operator === "||")) {
    const right = testCel(node.right, operator === "&&" ? knowing(node.left, context) : context);
    return all("(", testCel(node.left, context), ")", ` ${operator} `, "(", right, ")");
  }
  const compared = (suffix: string) => guarded(node, context, (inner) => all(toCel(node, inner), suffix || []));
  if (isLength(node)) return compared(" > 0");
  const ref = refAt(node, context);
  if (!ref || ref.resource || ref.defaulted) return toCel(node, context);
  const { kind } = ref.shape;
  if (kind === "boolean") return compared("");
  if (ref.optional && kind !== "integer") return isSetCel(node, context);
  return kind === "string" ? compared(' != ""') : kind === "integer" ? compared(" != 0") : undefined;
}

function binaryCel(node: ts.BinaryExpression, context: Context): CelParts | undefined {
  const operator = operatorOf(node) ?? "";
  const { left, right } = node;
  const [sides, field] = [[left, right], refAt(left, context)];
  if (field && (operator === "??" || (operator === "||" && field.optional && field.shape.kind === "string"))) {
    if (!field.optional)
      return field.resource || ts.isElementAccessExpression(bare(left)) ? undefined : toCel(left, context);
    return all(isSetCel(left, context), " ? ", toCel(left, knowing(left, context)), " : ", operandCel(right, context));
  }
  // As a value, `a && 'x'` gives one of its operands, where CEL gives a boolean.
  if (operator === "&&" || operator === "||")
    return sides.every((side) => isBoolean(context.values.get(side))) ? testCel(node, context) : undefined;
  if (operator === "in") return all(operandCel(left, context), " in ", operandCel(right, context));
  if (!OPERATORS.test(operator)) return undefined;
  if (isAbsence(right))
    return operator.startsWith("!") ? isSetCel(left, context) : all("!(", isSetCel(left, context), ")");
  // CEL mixes neither integers with floats nor numbers with strings.
  const mixes = (side: ts.Node) => {
    const value = context.values.get(side);
    return value?.kind === "ref"
      ? value.shape.kind === "number"
      : value?.kind === "plain" && typeof value.value === "number" && value.value % 1 > 0;
  };
  const joined = (inner: Context) =>
    all(operandCel(left, inner), ` ${operator.slice(0, 2)} `, operandCel(right, inner));
  if (/^[-+*%]$/.test(operator)) return sides.some(mixes) ? undefined : joined(context);
  return guarded(left, context, joined, operator.startsWith("!"));
}

const isBoolean = (value: Value | undefined): boolean =>
  value?.kind === "ref" ? value.shape.kind === "boolean" : !!value && (isPlain(value, true) || isPlain(value, false));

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
  const [target, [first, second]] = [context.values.get(callee), node.arguments];
  if (target?.kind === "function") return helperCel(target.node, node, context);
  if (target?.kind === "api" && first) {
    if (target.name === "Boolean") return all("(", testCel(first, context), ")");
    if (target.name === "String") return all("string(", toCel(first, context), ")");
    if (target.name === "Array.isArray" && refAt(first, context)?.shape.kind === "list")
      return all("(", isSetCel(first, context), ")");
    const sign = { "Math.min": " < ", "Math.max": " > " }[target.name];
    if (!sign || !second || node.arguments.length > 2) return undefined;
    const [a, b] = [first, second].map((each) => operandCel(each, context));
    return all("(", a, sign, b, " ? ", a, " : ", b, ")");
  }
  if (!ts.isPropertyAccessExpression(callee)) return undefined;
  const isTest =
    /^(includes|some|(starts|ends)With)$/.test(callee.name.text) && guardsOf(callee.expression, context)?.length;
  const method = (inner: Context) => methodCel(node, callee.expression, inner);
  return isTest ? all("(", guarded(callee.expression, context, method), ")") : method(context);
}

function methodCel(node: ts.CallExpression, holder: ts.Node, context: Context): CelParts | undefined {
  const [name, [first], value] = [calleeText(node), node.arguments, context.values.get(holder)];
  const argument = first && node.arguments.length === 1 ? operandCel(first, context) : undefined;
  if (name === "test" && value?.kind === "pattern") {
    const source = /^\/(.*)\/$/s.exec(value.source)?.[1];
    const isPortable = source !== undefined && typeof compileRegex(source) !== "string";
    return isPortable ? all(argument, `.matches(${JSON.stringify(source)})`) : undefined;
  }
  const receiver = operandCel(holder, context);
  if (name === "includes") {
    const kind = value?.kind === "ref" ? value.shape.kind : value?.kind;
    if (kind === "list") return all("(", argument, " in ", receiver, ")");
    return kind === "string" || kind === "text" ? all(receiver, ".contains(", argument, ")") : undefined;
  }
  const method = METHODS.get(name);
  if (!method) return undefined;
  if (!first || !isFunction(first)) {
    const given = node.arguments.map((each) => toCel(each, context));
    return all(receiver, `.${method}(`, method === "join" && !first ? ['","'] : between(given, ", "), ")");
  }
  const item = first.parameters.length === 1 && first.parameters[0] ? keyText(first.parameters[0].name) : undefined;
  const body = resultOf(first);
  if (!item || !body) return undefined;
  const inner = { ...context, items: [...(context.items ?? []), item] };
  return all(receiver, `.${method}(${item}, `, (method === "map" ? itemCel : testCel)(body, inner), ")");
}

/** A helper that is one expression is written out, with the call's arguments for its parameters. */
function helperCel(node: ts.FunctionLikeDeclaration, call: ts.CallExpression, caller: Context): CelParts | undefined {
  const isEntered = (context: Context): boolean =>
    !!context.helper && (context.helper.node === node || isEntered(context.helper.caller));
  const args = argumentsByName(node, call);
  const body = args && !isEntered(caller) && resultOf(node);
  const parts = body && toCel(body, { values: caller.values, helper: { node, args, caller } });
  return parts ? all("(", parts, ")") : undefined;
}

/** Nothing unless each parameter is a plain name, and has its argument. */
export function argumentsByName(
  { parameters }: ts.FunctionLikeDeclaration,
  call: ts.CallExpression,
): Map<string, ts.Node> | undefined {
  const pairs = parameters.flatMap(({ name, dotDotDotToken, initializer }, index): [string, ts.Node][] => {
    const argument = call.arguments[index];
    const isPlainName = ts.isIdentifier(name) && !dotDotDotToken && !initializer;
    return isPlainName && argument && !ts.isSpreadElement(argument) ? [[name.text, argument]] : [];
  });
  return pairs.length === parameters.length ? new Map(pairs) : undefined;
}
