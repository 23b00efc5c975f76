import * as lsp from "vscode-languageserver/node";
import { definitionAt, occurrencesOf } from "../ide/navigation";
import { declares, occurrenceAt } from "../ide/occurrences";
import { rename } from "../ide/rename";
import type { IdeFile } from "../ide/subject";
import { toEdits, toLocation, toRange } from "./convert";
import { cursorOf, filesNaming, linesOf } from "./ide-files";
import { asPlainNotice } from "./protocol";
import type { Session } from "./session";

export function registerNavigation(session: Session): void {
  const { connection, workspace } = session;
  const lines = ({ path, manifests }: IdeFile) => linesOf(session, path, manifests.file.yaml.text);

  function nameAt(params: lsp.TextDocumentPositionParams) {
    const cursor = cursorOf(session, params);
    const occurrence = cursor && occurrenceAt(cursor.file, cursor.offset);
    return cursor && occurrence && { ...cursor, declared: occurrence.declared, range: occurrence.range };
  }

  connection.onDefinition((params) => {
    const cursor = cursorOf(session, params);
    const place = cursor && definitionAt(cursor.file, cursor.offset, (path) => workspace.documents.text(path) ?? "");
    return place ? toLocation(session, params.textDocument.uri, place) : null;
  });

  connection.onDocumentHighlight((params) => {
    const name = nameAt(params);
    if (!name) return null;
    return occurrencesOf(name.file, name.declared).map((each) => ({
      range: toRange(name.document, each.range),
      kind: declares(each, name.file.path) ? lsp.DocumentHighlightKind.Write : lsp.DocumentHighlightKind.Read,
    }));
  });

  connection.onReferences(async (params) => {
    const name = nameAt(params);
    if (!name) return null;
    return (await filesNaming(session, name.file, name.declared)).flatMap((file) => {
      const [uri, positions] = [session.uriOf(file.path), lines(file)];
      return occurrencesOf(file, name.declared)
        .filter((each) => params.context.includeDeclaration || !declares(each, file.path))
        .map(({ range }) => ({ uri, range: toRange(positions, range) }));
    });
  });

  connection.onPrepareRename((params) => {
    const name = nameAt(params);
    return name ? { range: toRange(name.document, name.range), placeholder: name.declared.name } : null;
  });

  connection.onRenameRequest(async (params) => {
    const name = nameAt(params);
    if (!name) return null;
    const files = await filesNaming(session, name.file, name.declared);
    if (files.some(({ path, manifests }) => workspace.documents.text(path) !== manifests.file.yaml.text)) {
      return new lsp.ResponseError(lsp.LSPErrorCodes.ContentModified, "A file changed meanwhile.");
    }
    const renamed = rename(files, name.declared, params.newName);
    if ("refusal" in renamed)
      return new lsp.ResponseError(lsp.LSPErrorCodes.RequestFailed, asPlainNotice(renamed.refusal));
    const changes = files.flatMap((file) => {
      const edits = renamed.edits.get(file.path);
      return edits ? [[session.uriOf(file.path), toEdits(lines(file), edits)] as const] : [];
    });
    return { changes: Object.fromEntries(changes) };
  });
}
