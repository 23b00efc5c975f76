import { setImmediate as nextTurn } from "node:timers/promises";
import * as lsp from "vscode-languageserver/node";
import { type Heading, outlineOf, searchOutline } from "../ide/outline";
import { semanticTokens, TOKEN_TYPES } from "../ide/tokens";
import { type Positions, toRange } from "./convert";
import { linesOf, openFile } from "./ide-files";
import type { Session } from "./session";

const KINDS: Record<Heading["kind"], lsp.SymbolKind> = {
  rgd: lsp.SymbolKind.Module,
  section: lsp.SymbolKind.Namespace,
  field: lsp.SymbolKind.Field,
  type: lsp.SymbolKind.Struct,
  resource: lsp.SymbolKind.Class,
  iterator: lsp.SymbolKind.Variable,
};

const toSymbol = (lines: Positions, heading: Heading): lsp.DocumentSymbol => ({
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
    return open?.file.manifests.rgds.map(({ source }) => toSymbol(open.document, outlineOf(source))) ?? null;
  });

  function symbolsIn(path: string, query: string): lsp.SymbolInformation[] {
    const { rgds, yaml } = workspace.documents.manifests(path);
    const [uri, lines] = [session.uriOf(path), linesOf(session, path, yaml.text)];
    return rgds.map(outlineOf).flatMap((root) =>
      searchOutline(root, query).map((heading) => ({
        name: heading.name,
        kind: KINDS[heading.kind],
        containerName: heading === root ? root.detail : root.name,
        location: { uri, range: toRange(lines, heading.selection) },
      })),
    );
  }

  connection.onWorkspaceSymbol(async ({ query }, token) => {
    const indexes = session.folders
      .filter((folder) => session.settingsFor(folder).enable)
      .map((folder) => workspace.folderOf(folder));
    await Promise.all(indexes.map((index) => index.scan()));
    const symbols: lsp.SymbolInformation[] = [];
    for (const path of new Set(indexes.flatMap((index) => index.rgdFiles()))) {
      await nextTurn();
      if (token.isCancellationRequested) return null;
      if (!workspace.configuration(path)?.excludes(path)) symbols.push(...symbolsIn(path, query));
    }
    return symbols;
  });

  // With no answer at all, an editor goes on to ask another extension.
  connection.onRequest(lsp.SemanticTokensRequest.type, ({ textDocument }) => {
    const open = openFile(session, textDocument.uri);
    if (!open) return null;
    const builder = new lsp.SemanticTokensBuilder();
    for (const { range, type } of semanticTokens(open.file)) {
      const { line, character } = open.document.positionAt(range.start);
      builder.push(line, character, range.end - range.start, TOKEN_TYPES.indexOf(type), 0);
    }
    return builder.build();
  });
}
