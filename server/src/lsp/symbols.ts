import * as lsp from "vscode-languageserver/node";
import { editor } from "../api";
import { type Positions, toRange } from "./convert";
import { linesOf, openFile } from "./ide-files";
import type { Session } from "./session";

const KINDS: Record<editor.Heading["kind"], lsp.SymbolKind> = {
  rgd: lsp.SymbolKind.Module,
  section: lsp.SymbolKind.Namespace,
  field: lsp.SymbolKind.Field,
  type: lsp.SymbolKind.Struct,
  resource: lsp.SymbolKind.Class,
  iterator: lsp.SymbolKind.Variable,
};

const toSymbol = (lines: Positions, heading: editor.Heading): lsp.DocumentSymbol => ({
  name: heading.name,
  detail: heading.detail,
  kind: KINDS[heading.kind],
  range: toRange(lines, heading.range),
  selectionRange: toRange(lines, heading.selection),
  children: heading.children.map((child) => toSymbol(lines, child)),
});

export function registerSymbols(session: Session): void {
  const { connection, workspace } = session;

  connection.onDocumentSymbol(({ textDocument }) => {
    const open = openFile(session, textDocument.uri);
    return open ? editor.outline(open.file).map((heading) => toSymbol(open.document, heading)) : null;
  });

  connection.onWorkspaceSymbol(async ({ query }, token) => {
    const folders = session.folders.filter((folder) => session.settingsFor(folder).enable);
    const found: lsp.SymbolInformation[] = [];
    for await (const { path, symbols } of editor.workspaceSymbols(workspace, folders, query)) {
      if (token.isCancellationRequested) return null;
      const [uri, lines] = [session.uriOf(path), linesOf(session, path)];
      for (const { name, kind, container, selection } of symbols) {
        found.push({
          name,
          kind: KINDS[kind],
          containerName: container,
          location: { uri, range: toRange(lines, selection) },
        });
      }
    }
    return found;
  });

  // With no answer at all, an editor goes on to ask another extension.
  connection.onRequest(lsp.SemanticTokensRequest.type, ({ textDocument }) => {
    const open = openFile(session, textDocument.uri);
    if (!open) return null;
    const builder = new lsp.SemanticTokensBuilder();
    for (const { range, type } of editor.semanticTokens(open.file)) {
      const { line, character } = open.document.positionAt(range.start);
      builder.push(line, character, range.end - range.start, editor.TOKEN_TYPES.indexOf(type), 0);
    }
    return builder.build();
  });
}
