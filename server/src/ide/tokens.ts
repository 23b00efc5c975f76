import { walk } from "../cel/ast";
import { type TokenKind, tokenize } from "../cel/lexer";
import type { TypedGraph } from "../kro/model/typed-graph";
import type { Range } from "../text/range";
import { sourceRange } from "../yaml/offsets";
import { isText } from "../yaml/tree";
import { declarationsIn, type Embedded, embeddedIn, inSource } from "./embedded";
import { bindingIn, nodeOfSelect } from "./names";
import type { IdeFile } from "./subject";

/** Standard names, so that every theme has colours for them. A resource is a `class`. */
export const TOKEN_TYPES = [
  ...(["class", "variable", "parameter", "property", "function", "namespace", "type"] as const),
  ...(["keyword", "string", "number", "operator", "comment"] as const),
];

type TokenType = (typeof TOKEN_TYPES)[number];

export interface SemanticToken {
  readonly range: Range;
  readonly type: TokenType;
}

const LEXICAL: Partial<Record<TokenKind, TokenType>> = {
  keyword: "keyword",
  int: "number",
  uint: "number",
  double: "number",
  string: "string",
  bytes: "string",
  symbol: "operator",
  comment: "comment",
};

/** In order, none overlapping and none over two lines. */
export function semanticTokens({ manifests }: IdeFile): SemanticToken[] {
  const { text } = manifests.file.yaml;
  const all = manifests.models.flatMap(({ fullyTyped: graph }) => [
    ...inSchema(graph),
    ...embeddedIn(graph).flatMap(inCel),
  ]);
  let reached = 0;
  return all
    .sort((a, b) => a.range.start - b.range.start)
    .filter(({ range: { start, end } }) => {
      if (start < reached || end <= start || /[\r\n]/.test(text.slice(start, end))) return false;
      reached = end;
      return true;
    });
}

function inSchema(graph: TypedGraph): SemanticToken[] {
  return declarationsIn(graph).flatMap(({ entry: { value }, syntax }) => {
    if (!syntax || !isText(value)) return [];
    const token = (word: Range, type: TokenType): SemanticToken => ({ range: sourceRange(value, word), type });
    return [
      ...(syntax.type ? [token(syntax.type.name, "type")] : []),
      ...syntax.markers.map(({ key }) => token(key, "property")),
    ];
  });
}

function inCel(cel: Embedded): SemanticToken[] {
  const names = nameTypes(cel);
  return tokenize(cel.text).flatMap((token) => {
    const type = token.kind === "name" ? names.get(token.start) : LEXICAL[token.kind];
    return type ? { range: inSource(cel, token), type } : [];
  });
}

/** By where each name starts. */
function nameTypes(cel: Embedded): Map<number, TokenType> {
  const { root, checked, scope } = cel;
  const types = new Map<number, TokenType>();
  const free = new Set(checked.free);
  walk(root, (node, parent) => {
    if (node.kind === "select") types.set(node.field.start, nodeOfSelect(cel, node) ? "class" : "property");
    if (node.kind === "call") types.set(node.name.start, "function");
    if (node.kind !== "ident") return;
    const binding = free.has(node) ? bindingIn(scope, node.name)?.kind : undefined;
    if (binding === "resource") types.set(node.start, "class");
    else if (free.has(node)) types.set(node.start, binding === "iterator" ? "parameter" : "variable");
    else if (checked.types.has(node)) types.set(node.start, "parameter");
    else types.set(node.start, parent?.kind === "call" ? "namespace" : "property");
  });
  return types;
}
