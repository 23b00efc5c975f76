import ts from "typescript";
import { type Expr, type Ident, walk } from "../../../cel/ast";
import { check } from "../../../cel/checker";
import type { Environment } from "../../../cel/environment";
import { parse } from "../../../cel/parser";
import { findInterpolations } from "../../../kro/read/interpolation";
import type { Range } from "../../../text/range";
import type { Value } from "../../values/types";
import { CEL_SYNTAX, markedArgument } from "./cel-templates";

/** Text that the author wrote, and where it stands in the whole. */
interface Piece extends Range {
  readonly literal: ts.Node | undefined;
  readonly text: string;
}

/** A token of CEL in the author's source. Without `range`, escapes hide where in `node` it is. */
export interface Token {
  readonly text: string;
  readonly node: ts.Node;
  readonly range?: Range | undefined;
}

/** A name that no macro binds, with the fields that are read from it: `a.b.c`. */
export type Chain = readonly [Token, ...Token[]];

/** One CEL expression that the author wrote as text. */
export interface CelText {
  /** Nothing if it does not parse. */
  readonly chains: readonly Chain[] | undefined;
  /** The `${…}` that holds it in a plain string. */
  readonly interpolation?: Token | undefined;
  readonly root: Expr;
}

// It stands for a reference, which is valid CEL by construction.
const REFERENCE = "_ref";

function assemble(value: Value, fallback: ts.Node, pieces: Piece[] = []): Piece[] | undefined {
  const add = (text: string, literal?: ts.Node) => {
    const start = pieces.at(-1)?.end ?? 0;
    pieces.push({ text, literal, start, end: start + text.length });
    return pieces;
  };
  if (value.kind === "plain" && !value.via) return add(String(value.value), value.literal ?? fallback);
  if (value.kind !== "text" && value.kind !== "cel")
    return value.kind === "ref" || value.via ? add(REFERENCE) : undefined;
  // A nested expression is read on its own.
  const known = value.parts.every((part) => (part.kind === "cel" ? add(REFERENCE) : assemble(part, fallback, pieces)));
  return known ? pieces : undefined;
}

function tokenAt(pieces: readonly Piece[], { start, end }: Range): Token | undefined {
  const piece = pieces.find((each) => each.start <= start && end <= each.end);
  if (!piece?.literal) return undefined;
  const node = piece.literal;
  const text = piece.text.slice(start - piece.start, end - piece.start);
  // The same occurrence in the source is the token, whatever escapes come before it.
  const occurrence = piece.text.slice(0, start - piece.start).split(text).length - 1;
  const parts = ts.isStringLiteralLike(node) || ts.isTemplateLiteralToken(node) ? node.getText().split(text) : [];
  const offset = node.getStart() + parts.slice(0, occurrence + 1).join(text).length;
  const found = text !== "" && parts.length === piece.text.split(text).length;
  return { text, node, range: found ? { start: offset, end: offset + text.length } : undefined };
}

function read(text: string, offset: number, pieces: readonly Piece[], environment: Environment): CelText {
  const { root, errors } = parse(text);
  if (errors.length > 0) return { root, chains: undefined };
  const token = ({ start, end }: Range) => tokenAt(pieces, { start: start + offset, end: end + offset });
  const parents = new Map<Expr, Expr | undefined>();
  walk(root, (node, parent) => parents.set(node, parent));
  const chainFrom = (ident: Ident): Chain[] => {
    const head = token(ident);
    const fields: Token[] = [];
    for (let node = parents.get(ident); node?.kind === "select"; node = parents.get(node)) {
      const field = token(node.field);
      if (!field) break;
      fields.push(field);
    }
    return head ? [[head, ...fields]] : [];
  };
  return { root, chains: check(root, environment, () => undefined).free.flatMap(chainFrom) };
}

/** The CEL in a `Cel.expr`, or in the `${…}` of a string. Nothing if part of the text is not known. */
export function celTextsIn(value: Value, node: ts.Node, environment: Environment): CelText[] | undefined {
  const isString = value.kind === "text" || (value.kind === "plain" && String(value.value).includes("${"));
  if (value.kind !== "cel" && !isString) return [];
  const pieces = assemble(value, node);
  if (!pieces) return undefined;
  const text = pieces.map((piece) => piece.text).join("");
  const { found } = findInterpolations(text);
  // Text that only has references put into it names nothing.
  const isText = value.kind === "cel" && !!markedArgument(value) && !CEL_SYNTAX.test(text);
  if (value.kind === "cel" && !value.template && found.length === 0 && !isText)
    return [read(text, 0, pieces, environment)];
  return found.map((range) => ({
    ...read(text.slice(range.start + 2, range.end - 1), range.start + 2, pieces, environment),
    interpolation: tokenAt(pieces, range),
  }));
}
