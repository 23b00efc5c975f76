import * as lsp from "vscode-languageserver/node";
import { editor } from "../api";
import { toLocation, toRange } from "./convert";
import { cursorOf, linesOf, openFile, scriptCursorOf } from "./ide-files";
import { asPlainNotice } from "./protocol";
import { renameEdit } from "./rename-edit";
import type { Session } from "./session";

/** The names of an open manifest or case file, and the one at the cursor. */
function namedAt(session: Session, { textDocument: { uri }, position }: lsp.TextDocumentPositionParams) {
  const [document, path] = [session.documents.get(uri), session.pathOf(uri)];
  if (!document || !session.settingsFor(path).enable) return undefined;
  const names = editor.namesIn(session.workspace, path, openFile(session, uri)?.file);
  const offset = document.offsetAt(position);
  const found = names && editor.nameAt(names, offset);
  return found && { document, names, offset, declared: found.declared, range: found.range };
}

/** The name that a string of an open script has at the cursor. */
function namedInScript(session: Session, params: lsp.TextDocumentPositionParams) {
  const cursor = scriptCursorOf(session, params);
  const found = cursor && editor.nameInScript(cursor.file, cursor.offset);
  return found && { ...found, document: cursor.document };
}

export function registerNavigation(session: Session): void {
  const { connection, workspace } = session;

  connection.onDefinition((params) => {
    const cursor = cursorOf(session, params) ?? scriptCursorOf(session, params);
    const place = cursor
      ? editor.definition(workspace, cursor.file, cursor.offset)
      : namedAt(session, params)?.declared;
    return place ? toLocation(session, params.textDocument.uri, place) : null;
  });

  connection.onDocumentHighlight((params) => {
    const cursor = namedAt(session, params);
    const uses = cursor && editor.highlights(cursor.names, cursor.offset);
    if (!uses) return null;
    return uses.map(({ range, isDeclaration }) => ({
      range: toRange(cursor.document, range),
      kind: isDeclaration ? lsp.DocumentHighlightKind.Write : lsp.DocumentHighlightKind.Read,
    }));
  });

  connection.onReferences(async (params) => {
    const cursor = namedAt(session, params);
    const files = cursor && (await editor.references(workspace, cursor.declared));
    if (!files) return null;
    return files.flatMap(({ path, uses }) => {
      const [uri, lines] = [session.uriOf(path), linesOf(session, path)];
      return uses
        .filter(({ isDeclaration }) => params.context.includeDeclaration || !isDeclaration)
        .map(({ range }) => ({ uri, range: toRange(lines, range) }));
    });
  });

  connection.onPrepareRename((params) => {
    const found = namedAt(session, params) ?? namedInScript(session, params);
    return found ? { range: toRange(found.document, found.range), placeholder: found.declared.name } : null;
  });

  connection.onRenameRequest(async (params) => {
    const [cursor, inScript] = [namedAt(session, params), namedInScript(session, params)];
    const renamed = inScript
      ? await editor.renameInScript(workspace, inScript, params.newName)
      : cursor && (await editor.renameTo(workspace, cursor.declared, params.newName));
    if (!renamed) return null;
    if (renamed === "stale")
      return new lsp.ResponseError(lsp.LSPErrorCodes.ContentModified, "A file changed meanwhile.");
    if ("refusal" in renamed)
      return new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, asPlainNotice(renamed.refusal));
    return renameEdit(session, renamed);
  });
}
