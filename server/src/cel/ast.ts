import type { Range } from "../text/range";

/** The tree as the author wrote it: parentheses are kept and macros stay calls. Offsets are into the expression. */
export type Expr =
  | Literal
  | Ident
  | Select
  | Index
  | Call
  | Unary
  | Binary
  | Conditional
  | Group
  | ListLiteral
  | MapLiteral
  | MessageLiteral
  | Missing;

/** A field or function name. Its text is empty where the author has not typed it yet, as in `schema.spec.`. */
export interface Name extends Range {
  readonly text: string;
}

export type Constant =
  | { readonly type: "null"; readonly value: null }
  | { readonly type: "bool"; readonly value: boolean }
  | { readonly type: "int" | "uint"; readonly value: bigint }
  | { readonly type: "double"; readonly value: number }
  | { readonly type: "string"; readonly value: string }
  | { readonly type: "bytes"; readonly value: Uint8Array };

export type Literal = Range & Constant & { readonly kind: "literal" };

export interface Ident extends Range {
  readonly kind: "ident";
  readonly name: string;
}

export interface Select extends Range {
  readonly kind: "select";
  readonly operand: Expr;
  readonly field: Name;
  /** Written `.?field`. */
  readonly optional: boolean;
}

export interface Index extends Range {
  readonly kind: "index";
  readonly operand: Expr;
  readonly index: Expr;
  /** Written `[?index]`. */
  readonly optional: boolean;
}

/** `name(args)` or `target.name(args)`. Only the checker can tell a receiver from a namespace such as `json`. */
export interface Call extends Range {
  readonly kind: "call";
  readonly target?: Expr;
  readonly name: Name;
  readonly args: readonly Expr[];
}

export interface Unary extends Range {
  readonly kind: "unary";
  readonly operator: "!" | "-";
  readonly operand: Expr;
}

export type BinaryOperator = "||" | "&&" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "in" | "+" | "-" | "*" | "/" | "%";

export interface Binary extends Range {
  readonly kind: "binary";
  readonly operator: BinaryOperator;
  readonly operatorRange: Range;
  readonly left: Expr;
  readonly right: Expr;
}

export interface Conditional extends Range {
  readonly kind: "conditional";
  readonly test: Expr;
  readonly whenTrue: Expr;
  readonly whenFalse: Expr;
}

export interface Group extends Range {
  readonly kind: "group";
  readonly inner: Expr;
}

export interface ListLiteral extends Range {
  readonly kind: "list";
  readonly elements: readonly { readonly value: Expr; readonly optional: boolean }[];
}

export interface MapLiteral extends Range {
  readonly kind: "map";
  readonly entries: readonly { readonly key: Expr; readonly value: Expr; readonly optional: boolean }[];
}

/** `a.b.Type{field: value}`. */
export interface MessageLiteral extends Range {
  readonly kind: "message";
  readonly typeName: Name;
  readonly fields: readonly { readonly name: Name; readonly value: Expr; readonly optional: boolean }[];
}

/** Stands where an operand is absent or unreadable. A syntax error always accompanies it. */
export interface Missing extends Range {
  readonly kind: "missing";
}

export function children(node: Expr): readonly Expr[] {
  switch (node.kind) {
    case "select":
    case "unary":
      return [node.operand];
    case "index":
      return [node.operand, node.index];
    case "call":
      return node.target ? [node.target, ...node.args] : node.args;
    case "binary":
      return [node.left, node.right];
    case "conditional":
      return [node.test, node.whenTrue, node.whenFalse];
    case "group":
      return [node.inner];
    case "list":
      return node.elements.map((element) => element.value);
    case "map":
      return node.entries.flatMap((entry) => [entry.key, entry.value]);
    case "message":
      return node.fields.map((field) => field.value);
    default:
      return [];
  }
}

/** Visits every node, parents first and in source order. */
export function walk(node: Expr, visit: (node: Expr, parent: Expr | undefined) => void, parent?: Expr): void {
  visit(node, parent);
  // Most nodes are these, and need no list of children.
  if (node.kind === "select") walk(node.operand, visit, node);
  else if (node.kind !== "ident" && node.kind !== "literal")
    for (const child of children(node)) walk(child, visit, node);
}

export function ungroup(node: Expr): Expr {
  return node.kind === "group" ? ungroup(node.inner) : node;
}

export function stringConstant(node: Expr | undefined): string | undefined {
  const inner = node && ungroup(node);
  return inner?.kind === "literal" && inner.type === "string" ? inner.value : undefined;
}

/** The names of a plain chain: `a.?b.c` gives `a`, `b`, `c`. Anything else gives nothing. */
export function selectionPath(node: Expr): string[] | undefined {
  const inner = ungroup(node);
  if (inner.kind === "ident") return [inner.name];
  if (inner.kind !== "select") return undefined;
  const path = selectionPath(inner.operand);
  path?.push(inner.field.text);
  return path;
}

/** The `x` of `!!x` or `--x`. CEL drops such a pair of signs unread, whatever the type of `x`. */
export function withoutDoubleSign({ operator, operand }: Unary): Expr | undefined {
  return operand.kind === "unary" && operand.operator === operator ? operand.operand : undefined;
}
