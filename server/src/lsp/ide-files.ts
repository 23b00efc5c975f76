import type { TextDocumentPositionParams } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { editor, isScript, LineIndex } from "../api";
import type { Positions } from "./convert";
import type { Session } from "./session";

/** An open document that holds RGDs or instances. TypeScript has a language service of its own. */
export function openFile(session: Session, uri: string): { file: editor.IdeFile; document: TextDocument } | undefined {
  const document = session.documents.get(uri);
  const file = document && !isScript(session.pathOf(uri)) ? session.analysisOf(uri) : undefined;
  return document && editor.isIdeFile(file) ? { file, document } : undefined;
}

export function cursorOf(session: Session, { textDocument, position }: TextDocumentPositionParams) {
  const open = openFile(session, textDocument.uri);
  return open && { ...open, offset: open.document.offsetAt(position) };
}

/** The same in an open composition or helper, where we help inside CEL strings. */
export function scriptCursorOf(session: Session, { textDocument: { uri }, position }: TextDocumentPositionParams) {
  const document = session.documents.get(uri);
  const { path, text = "", emitted } = (isScript(session.pathOf(uri)) && session.analysisOf(uri)) || {};
  if (!document || !path || !emitted) return undefined;
  const file: editor.Script = { path, text, emitted };
  return { file, document, offset: document.offsetAt(position) };
}

export const linesOf = (session: Session, path: string): Positions =>
  session.documents.get(session.uriOf(path)) ?? new LineIndex(session.workspace.documents.text(path) ?? "");
