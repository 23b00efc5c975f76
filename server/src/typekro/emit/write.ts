import ts from "typescript";
import { type Literal, SourceMap, type SourcePlace, type Span } from "../../text/source-map";
import { rangeOf } from "../values/places";
import { type Draft, type Piece, pieceOf } from "./draft";

const placeOf = (node: ts.Node | undefined): SourcePlace | undefined =>
  node && { path: node.getSourceFile().fileName, range: rangeOf(node) };

function literalOf({ node, at, respelt }: Piece): Literal | undefined {
  // The name of `{ port }` is a variable too, so it cannot be edited as a key.
  if (!node || at === undefined || ts.isShorthandPropertyAssignment(node.parent)) return undefined;
  const [start, written] = [node.getStart(), node.getText()];
  if (ts.isIdentifier(node)) return { body: written, start, quote: "", skipped: at };
  const closing = ts.isTemplateHead(node) || ts.isTemplateMiddle(node) ? "${".length : 1;
  const quote = ts.isStringLiteral(node) ? written.charAt(0) : "`";
  return { body: written.slice(1, -closing), start: start + 1, quote, skipped: at, respelt };
}

// YAML does not allow these in a string, or reads them as line breaks.
const UNPRINTABLE = /[\u007f-\u009f\u2028\u2029\ufeff\ufffe\uffff]/g;

const inString = (text: string): string =>
  JSON.stringify(text)
    .slice(1, -1)
    .replace(UNPRINTABLE, (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`);

/** Writes documents as JSON, with a line for each value. */
export function write(documents: readonly Draft[]): SourceMap {
  let text = "";
  const spans: Span[] = [];

  function spanning(node: ts.Node | undefined, content: () => void, piece?: Piece, note = piece?.note): void {
    const span = {
      start: text.length,
      end: 0,
      place: placeOf(node),
      isPiece: piece !== undefined,
      literal: piece && literalOf(piece),
      call: placeOf(piece?.call),
      note,
    };
    spans.push(span);
    content();
    span.end = text.length;
  }

  function string(pieces: readonly Piece[], note?: string): void {
    text += '"';
    for (const piece of pieces) spanning(piece.node, () => (text += inString(piece.text)), piece, note);
    text += '"';
  }

  function collection<Item>(brackets: string, items: Iterable<Item>, each: (item: Item) => void): void {
    text += brackets.charAt(0);
    for (const [index, item] of [...items].entries()) {
      text += index > 0 ? ",\n " : "\n ";
      each(item);
    }
    text += brackets.charAt(1);
  }

  function value(draft: Draft): void {
    spanning(draft.node, () => {
      if ("constant" in draft) text += JSON.stringify(draft.constant);
      else if ("pieces" in draft) string(draft.pieces);
      else if ("items" in draft) collection("[]", draft.items, value);
      else
        collection("{}", draft.entries, ([name, entry]) => {
          spanning(entry.key ?? entry.value.node, () => string([pieceOf(name, entry.key)], entry.note));
          text += ": ";
          value(entry.value);
        });
    });
  }

  for (const document of documents) {
    text += "---\n";
    value(document);
    text += "\n";
  }
  return new SourceMap(text, spans);
}
