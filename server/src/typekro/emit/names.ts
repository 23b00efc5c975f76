import ts from "typescript";
import { check } from "../../cel/checker";
import { parse } from "../../cel/parser";
import { UNKNOWN_NAME } from "../../kro/read/emitted";
import { findInterpolations } from "../../kro/read/interpolation";
import { code } from "../../text/words";
import { resourceNamed } from "../lowering/output/names";
import { guessedId } from "../lowering/versions";
import { bare, isReturned } from "../values/syntax";
import type { Entry, Run } from "../values/types";
import { type Context, unknownPiece } from "./context";
import { type Piece, sliced, textOf } from "./draft";

/** What a name that the author wrote in CEL text becomes. A wrong one stays, and a composition rule reports it. */
function meaningOf(name: string, after: string, context: Context): string | undefined {
  const { rendering, resource, run, ids } = context;
  // TypeKro rewrites the names in a nested composition's templates in ways that are not followed here.
  if (run?.outer) {
    const id = rendering.aliases.get(name)?.id ?? name;
    const own = resource ? undefined : rendering.resources.find((each) => each.run === run && each.id === id);
    return own && own.role !== "hoisted" ? ids.get(own) : undefined;
  }
  if (name === "schema" || name === "each" || resource?.conditions.some(({ iterator }) => iterator === name))
    return name;
  if (!resource && rendering.aliases.has(name) && !rendering.aliases.get(name)) return undefined;
  const target = resourceNamed(name, context);
  if (!target && !resource && rendering.aliases.has(name)) return undefined;
  if (!target) return rendering.open || rendering.nested.length > 0 ? undefined : name;
  const isGuess = target.id !== name && rendering.aliases.get(name) !== target;
  // TypeKro guesses only at what looks like a read of a resource.
  if (isGuess && !rendering.open && !/^\.(metadata|spec|status)\./.test(after)) return name;
  return target.role === "hoisted" || target.run?.outer || (isGuess && rendering.open) ? undefined : ids.get(target);
}

/** A string, with each name in the author's CEL as it stands in the RGD. */
export function withNamesResolved(pieces: readonly Piece[], context: Context): Piece[] {
  const text = textOf(pieces);
  const result: Piece[] = [];
  let done = 0;
  for (const { start, end } of findInterpolations(text).found) {
    const { root } = parse(text.slice(start + 2, end - 1));
    const free = check(root, context.environment, () => undefined).free;
    for (const ident of free) {
      const [from, to] = [start + 2 + ident.start, start + 2 + ident.end];
      const [written] = sliced(pieces, from, to);
      const isAuthors = written?.node && written.isCel && from >= done && !UNKNOWN_NAME.test(ident.name);
      const meaning = isAuthors ? meaningOf(ident.name, text.slice(to), context) : ident.name;
      if (meaning === ident.name || !written?.node) continue;
      const piece = meaning ? { ...written, text: meaning, respelt: to - from } : unknownPiece(written.node, context);
      result.push(...sliced(pieces, done, from), piece);
      done = to;
    }
  }
  return (done === 0 ? pieces : [...result, ...sliced(pieces, done)]).map((piece) => ({ ...piece, isCel: false }));
}

/**
 * A nested composition's status field is inlined from its text, where variables stand for resources. In a template, or
 * if it is nested twice, TypeKro finds a variable's resource only by the end of the id.
 */
export function withVariablesLeft(
  pieces: Piece[],
  { entry, run }: { entry: Entry; run: Run },
  context: Context,
): Piece[] {
  const { rendering, resource, ids } = context;
  const isTwice = rendering.nested.filter(({ composition }) => composition.node === run.composition.node).length > 1;
  const own = rendering.resources.filter((each) => each.run === run);
  const isFromText =
    isReturned(entry.node, run) && !ts.isTemplateExpression(bare(entry.node)) && entry.value.kind !== "cel";
  if (!(resource || isTwice) || own.length < 2 || !isFromText || run.composition.buildStatus) return pieces;
  return pieces.map((piece) => {
    const { node, text } = piece;
    const target = own.find((each) => ids.get(each) === text);
    if (!target || !node || !ts.isIdentifier(node) || !rendering.aliases.has(node.text)) return piece;
    if (
      guessedId(
        node.text,
        own.flatMap((each) => ids.get(each) ?? []),
      )
    )
      return piece;
    const note = `TypeKro inlines a nested status with its variables' names. Give the variable the name of the id, ${code(target.id ?? text)}.`;
    return { text: node.text, node, note };
  });
}
