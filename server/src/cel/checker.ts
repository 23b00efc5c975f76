import { memo } from "../text/memo";
import {
  type Binary,
  type Conditional,
  type Expr,
  type Ident,
  type Index,
  type ListLiteral,
  type MapLiteral,
  type MessageLiteral,
  type Select,
  selectionPath,
  ungroup,
  withoutDoubleSign,
} from "./ast";
import { checkCall } from "./check-call";
import { validateConstants } from "./check-constants";
import { CheckContext } from "./check-context";
import type { Checked } from "./checked";
import type { Environment } from "./environment";
import {
  BOOL,
  BYTES,
  DOUBLE,
  DYN,
  INT,
  listOf,
  mapOf,
  NULL,
  optionalOf,
  STRING,
  type Type,
  UINT,
  UNKNOWN,
} from "./types";

/** Types a tree from `parse`, whole or not. `variable` gives the type of a root name, or nothing if there is none. */
export function check(root: Expr, environment: Environment, variable: (name: string) => Type | undefined): Checked {
  const context = new CheckContext(environment, variable, infer);
  const { types, free, bindings, locals, calls, errors } = context;
  context.check(root);
  for (const node of types.keys()) types.set(node, context.settled(node));
  validateConstants(root, context);
  free.sort((a, b) => a.start - b.start);
  errors.sort((a, b) => a.node.start - b.node.start);
  return { type: types.get(root) ?? UNKNOWN, types, free, bindings, locals, calls, errors };
}

/** The last check of each tree, and the types of the names that it asked for. */
const lastChecks = memo(
  (_: Environment) => new WeakMap<Expr, { checked: Checked; asked: { name: string; type: Type | undefined }[] }>(),
);

/** Like `check`, but a tree is checked again only when one of its names has another type than last time. */
export const checkCached: typeof check = (root, environment, variable) => {
  const last = lastChecks(environment).get(root);
  if (last?.asked.every(({ name, type }) => variable(name) === type)) return last.checked;
  const asked: { name: string; type: Type | undefined }[] = [];
  const checked = check(root, environment, (name) => {
    const type = variable(name);
    if (asked.at(-1)?.name !== name) asked.push({ name, type });
    return type;
  });
  lastChecks(environment).set(root, { checked, asked });
  return checked;
};

const LITERAL_TYPES = { null: NULL, bool: BOOL, int: INT, uint: UINT, double: DOUBLE, string: STRING, bytes: BYTES };

function infer(node: Expr, context: CheckContext): Type {
  switch (node.kind) {
    case "literal":
      return LITERAL_TYPES[node.type];
    case "missing":
      return UNKNOWN;
    case "group":
      return context.check(node.inner);
    case "ident":
      return checkName(node, context);
    case "select":
      return qualifiedTypeName(node, context) ?? checkSelect(node, context);
    case "call":
      return checkCall(node, context);
    case "index":
      return checkIndex(node, context);
    case "unary": {
      const cancelled = withoutDoubleSign(node);
      const type = context.check(cancelled ?? node.operand);
      if (!cancelled) return context.apply(node, node.operator, [node.operand]);
      context.types.set(node.operand, type);
      return type;
    }
    case "binary":
      return checkBinary(node, context);
    case "conditional":
      return checkConditional(node, context);
    case "list":
      return checkList(node, context);
    case "map":
      return checkMap(node, context);
    case "message":
      return checkMessage(node, context);
  }
}

function checkName(node: Ident, context: CheckContext): Type {
  const declaration = context.local(node.name);
  if (declaration) {
    context.bindings.set(node, declaration);
    return context.types.get(declaration) ?? UNKNOWN;
  }
  context.free.push(node);
  const name = context.rooted(node.name);
  return context.variable(name) ?? namedType(name, context) ?? context.report({ code: "unknown-name", node });
}

function namedType(name: string, context: CheckContext): Type | undefined {
  const of = context.environment.typeNames.get(name);
  return of && { kind: "type", of };
}

function qualifiedTypeName(node: Select, context: CheckContext): Type | undefined {
  const path = context.environment.typeEndings.has(node.field.text) ? selectionPath(node) : undefined;
  if (!path?.[0] || context.isDeclared(path[0])) return undefined;
  return namedType(context.rooted(path.join(".")), context);
}

function checkSelect(node: Select, context: CheckContext): Type {
  context.check(node.operand);
  const operand = context.typeOf(node.operand);
  const on = operand.kind === "optional" ? operand.value : operand;
  if (on.kind === "unknown" || node.field.text === "") return UNKNOWN;
  if (on.kind === "parameter") context.solver.unify([DYN], [on]);
  const field = fieldType(on, node.field.text);
  if (!field) return context.report({ code: "unknown-field", node, on: context.solver.resolve(on, DYN) });
  return node.optional || operand.kind === "optional" ? optionalOf(field) : field;
}

function fieldType(on: Type, name: string): Type | undefined {
  if (on.kind === "map") return on.value;
  if (on.kind === "struct") return on.field(name) ?? (on.open ? DYN : undefined);
  return on.kind === "dyn" || on.kind === "parameter" ? DYN : undefined;
}

function checkIndex(node: Index, context: CheckContext): Type {
  context.check(node.operand);
  context.check(node.index);
  const type = context.apply(node, node.optional ? "[?]" : "[]", [node.operand, node.index]);
  const index = ungroup(node.index);
  if (type.kind === "unknown" || index.kind !== "literal" || (index.type !== "null" && index.type !== "bytes"))
    return type;
  return context.invalid(index, "An index must be a string, a number or a bool.");
}

function checkBinary(node: Binary, context: CheckContext): Type {
  const operands = [node.left, node.right];
  context.check(node.left);
  context.check(node.right);
  if (node.operator !== "&&" && node.operator !== "||") return context.apply(node, node.operator, operands);
  const wrong = operands.filter((operand) => !context.solver.unify([context.typeOf(operand)], [BOOL]));
  for (const operand of wrong) context.wrongType(operand, [BOOL]);
  return wrong.length > 0 ? UNKNOWN : BOOL;
}

function checkConditional(node: Conditional, context: CheckContext): Type {
  const testFits = context.expect(node.test, BOOL);
  const branches = [context.check(node.whenTrue), context.check(node.whenFalse)];
  const result = context.solver.apply(context.environment.overloads("?:"), [BOOL, ...branches]);
  if (!result) return context.noOverload(node, "?:", [node.test, node.whenTrue, node.whenFalse]);
  return testFits ? result : UNKNOWN;
}

function checkList(node: ListLiteral, context: CheckContext): Type {
  let element: Type | undefined;
  for (const item of node.elements) element = joined(element, checkItem(item, context), context);
  return listOf(element ?? context.solver.fresh());
}

function checkMap(node: MapLiteral, context: CheckContext): Type {
  let key: Type | undefined;
  let value: Type | undefined;
  for (const entry of node.entries) {
    key = joined(key, context.check(entry.key), context);
    value = joined(value, checkItem(entry, context), context);
  }
  return mapOf(key ?? context.solver.fresh(), value ?? context.solver.fresh());
}

const joined = (previous: Type | undefined, next: Type, { solver }: CheckContext) =>
  previous ? solver.join(previous, next) : next;

function checkItem({ value, optional }: { value: Expr; optional: boolean }, context: CheckContext): Type {
  const type = context.check(value);
  if (!optional || type.kind === "dyn" || type.kind === "unknown") return type;
  return type.kind === "optional" ? type.value : context.wrongType(value, [optionalOf(type)]);
}

/** cel-go always knows protobuf's own messages, whose fields we do not. */
function checkMessage(node: MessageLiteral, context: CheckContext): Type {
  for (const field of node.fields) context.check(field.value);
  if (/^\.?google\.protobuf\./.test(node.typeName.text)) return UNKNOWN;
  const message = `\`${node.typeName.text}\` is not a type that can be built. For a map, write \`{"key": value}\`.`;
  return context.invalid(node, message, node.typeName);
}
