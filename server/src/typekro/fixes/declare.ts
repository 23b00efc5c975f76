import ts from "typescript";
import { type Expr, walk } from "../../cel/ast";
import { type Fix, unsafeFix } from "../../text/finding";
import { code } from "../../text/words";
import type { Shape } from "../values/shape";
import { calleeText, keyText } from "../values/syntax";
import { declareField } from "./source";

const LITERALS: Readonly<Record<string, string>> = { int: "number.integer", double: "number", bool: "boolean" };
const COUNTS = /(replicas|port|count|limit|seconds)$/i;

/** The arktype definition that suits the way in which `root`, written in the string `node`, uses a field. */
function definitionFor(field: string, root: Expr, node: ts.Node): string {
  let use: { read: Expr; parent: Expr | undefined } | undefined;
  walk(root, (read, parent) => {
    if (read.kind === "select" && read.field.text === field) use = { read, parent };
  });
  const { read, parent } = use ?? {};
  if (parent?.kind === "unary" || (parent?.kind === "conditional" && parent.test === read)) return "boolean";
  if (parent?.kind === "call" && /^(join|map|filter|exists|all)$/.test(parent.name.text)) return "string[]";
  if (parent?.kind === "binary") {
    if (parent.operator === "&&" || parent.operator === "||") return "boolean";
    const other = parent.left === read ? parent.right : parent.left;
    if (other.kind === "literal") return LITERALS[other.type] ?? "string";
    if (!/^(\+|[=!]=|in)$/.test(parent.operator)) return "number.integer";
  }
  const call = ts.findAncestor(node, ts.isCallExpression);
  if (!call || parent?.kind === "call") return "string";
  const type = call.typeArguments?.[0]?.getText() ?? calleeText(call);
  const holder = ts.isPropertyAssignment(call.parent) ? keyText(call.parent.name) : undefined;
  if (type === "boolean" || (ts.isCallExpression(call.parent) && calleeText(call.parent) === "withIncludeWhen"))
    return "boolean";
  if (/^(string\[\]|Record<string, string>)$/.test(type)) return type;
  return type === "number" || (type === "expr" && COUNTS.test(holder ?? "")) ? "number.integer" : "string";
}

/** Adds to `shape` the fields at `path`, which CEL text reads. */
export function declareFix(shape: Shape, path: readonly string[], root: Expr, node: ts.Node): Fix[] {
  const [name = "", ...inner] = path;
  const type = definitionFor(path.at(-1) ?? "", root, node);
  const definition = inner.reduceRight((text, key) => `{ ${key}: ${text} }`, `'${type}'`);
  const edit = declareField(shape, name, definition, node.getSourceFile());
  return unsafeFix(`Declare ${code(path.join("."))} in the spec, as ${code(type)}`, edit && [edit]);
}
