import * as lsp from "vscode-languageserver/node";
import { editor } from "../api";
import { toEdits, toLocation, toRange } from "./convert";
import { cursorOf, linesOf } from "./ide-files";
import { asPlainNotice } from "./protocol";
import type { Session } from "./session";

export function registerNavigation(session: Session): void {
  const { connection, workspace } = session;

  connection.onDefinition((params) => {
    const cursor = cursorOf(session, params);
    const place = cursor && editor.definition(workspace, cursor.file, cursor.offset);
    return place ? toLocation(session, params.textDocument.uri, place) : null;
  });

  connection.onDocumentHighlight((params) => {
    const cursor = cursorOf(session, params);
    const uses = cursor && editor.highlights(cursor.file, cursor.offset);
    if (!uses) return null;
    return uses.map(({ range, isDeclaration }) => ({
      range: toRange(cursor.document, range),
      kind: isDeclaration ? lsp.DocumentHighlightKind.Write : lsp.DocumentHighlightKind.Read,
    }));
  });

  connection.onReferences(async (params) => {
    const cursor = cursorOf(session, params);
    const files = cursor && (await editor.references(workspace, cursor.file, cursor.offset));
    if (!files) return null;
    return files.flatMap(({ path, uses }) => {
      const [uri, lines] = [session.uriOf(path), linesOf(session, path)];
      return uses
        .filter(({ isDeclaration }) => params.context.includeDeclaration || !isDeclaration)
        .map(({ range }) => ({ uri, range: toRange(lines, range) }));
    });
  });

  connection.onPrepareRename((params) => {
    const cursor = cursorOf(session, params);
    const found = cursor && editor.nameAt(cursor.file, cursor.offset);
    return found ? { range: toRange(cursor.document, found.range), placeholder: found.name } : null;
  });

  connection.onRenameRequest(async (params) => {
    const cursor = cursorOf(session, params);
    const renamed = cursor && (await editor.renameAt(workspace, cursor.file, cursor.offset, params.newName));
    if (!renamed) return null;
    if (renamed === "stale")
      return new lsp.ResponseError(lsp.LSPErrorCodes.ContentModified, "A file changed meanwhile.");
    if ("refusal" in renamed)
      return new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, asPlainNotice(renamed.refusal));
    const changes = [...renamed.edits].map(([path, edits]) => [
      session.uriOf(path),
      toEdits(linesOf(session, path), edits),
    ]);
    return { changes: Object.fromEntries(changes) };
  });
}
