import ts from "typescript";
import { insert, type TextEdit } from "../../text/edit";
import { indentAt, lineBreakOf, lineStart } from "../../text/lines";
import { faultsOf } from "../values/derived";
import type { Shape } from "../values/shape";
import { isFunction, isInside } from "../values/syntax";
import type { Entry, Ref, Run, Value } from "../values/types";
import { isRef, stringOf } from "../values/values";
import { stringLiteral } from "./rewrites";
import { keySource } from "./type-text";

// Writes TypeScript for what the interpreter knows, at another place than where it was written.

/** `spec.a.b`, if the spec parameter is in scope at `place`. */
export function fieldSource({ resource, path }: Ref, place: ts.Node, run: Run | undefined): string | undefined {
  const { build, buildStatus } = run?.composition ?? {};
  const inScope = run?.specName && !run.outer && build?.kind === "function" && isInside(place, build.node);
  if (!inScope || resource || path.some((key) => key === "$item" || keySource(key) !== key)) return undefined;
  return [run.specName, ...(buildStatus ? ["spec"] : []), ...path].join(".");
}

/** An expression for a string that is valid at `place`. */
export function stringSource({ value, node }: Entry, place: ts.Node, run: Run | undefined): string | undefined {
  const holder = ts.findAncestor(node, (each) => ts.isBlock(each) || isFunction(each));
  if (holder && isInside(place, holder) && node.end <= place.pos && ts.isExpression(node)) return node.getText();
  const part = (each: Value) =>
    isRef(each) && !each.optional && faultsOf(each).length === 0 ? fieldSource(each, place, run) : undefined;
  const text = stringOf(value);
  if (text !== undefined) return stringLiteral(text);
  if (value.kind !== "text") return part(value);
  const pieces = value.parts.map((each) =>
    each.kind === "plain" ? String(each.value).replace(/[`\\$]/g, "\\$&") : part(each)?.replace(/.+/, "${$&}"),
  );
  return pieces.includes(undefined) ? undefined : `\`${pieces.join("")}\``;
}

/** Puts a statement or a property before `node`: on a line of its own, if `node` has one. */
export function insertBefore(node: ts.Node, source: string): TextEdit {
  const [{ text }, start] = [node.getSourceFile(), node.getStart()];
  const isFirst = text.slice(lineStart(text, start), start).trim() === "";
  return insert(start, source + (isFirst ? lineBreakOf(text) + indentAt(text, start) : " "));
}

/** Adds a field to the arktype definition of `shape`, if that is written in `file`. */
export function declareField(
  shape: Shape,
  name: string,
  definition: string,
  file: ts.SourceFile,
): TextEdit | undefined {
  const last = (shape.kind === "object" ? [...shape.fields.values()] : [])
    .map(({ source }) => source?.key?.parent)
    .findLast((property) => property?.getSourceFile() === file && ts.isObjectLiteralExpression(property.parent));
  return last && insert(last.end, `,${insertBefore(last, "").text}${keySource(name)}: ${definition}`);
}
