import * as lsp from "vscode-languageserver/node";
import { editor } from "../api";
import { registerCompletion } from "./completion";
import { toLocation, toRange } from "./convert";
import { cursorOf, openFile, scriptCursorOf } from "./ide-files";
import { GRAPHS, type GraphView, STARTER } from "./ide-protocol";
import { registerNavigation } from "./navigation";
import type { Scope } from "./protocol";
import type { Session } from "./session";
import { registerSymbols } from "./symbols";
import { registerValues } from "./values";

export const IDE_CAPABILITIES: lsp.ServerCapabilities = {
  completionProvider: { triggerCharacters: editor.TRIGGERS, resolveProvider: true },
  hoverProvider: true,
  codeLensProvider: {},
  inlayHintProvider: true,
  signatureHelpProvider: { triggerCharacters: ["(", ","] },
  definitionProvider: true,
  referencesProvider: true,
  documentHighlightProvider: true,
  renameProvider: { prepareProvider: true },
  documentSymbolProvider: { label: "kro" },
  workspaceSymbolProvider: true,
  semanticTokensProvider: {
    // Otherwise it would stand in for TypeScript's own.
    documentSelector: [{ language: "yaml" }, { language: "json" }],
    legend: { tokenTypes: editor.TOKEN_TYPES, tokenModifiers: [] },
    full: true,
  },
};

const markdown = (value: string): lsp.MarkupContent => ({ kind: lsp.MarkupKind.Markdown, value });

/** `client` gives what the editor said of itself when it started the server. */
export function registerIde(session: Session, client: () => lsp.InitializeParams | undefined): void {
  const { connection } = session;
  registerCompletion(session, client);
  registerNavigation(session);
  registerSymbols(session);
  const valuesOf = registerValues(session, client);

  connection.onHover(async (params) => {
    const inScript = () => {
      const cursor = scriptCursorOf(session, params);
      const found = cursor && editor.hoverInScript(cursor.file, cursor.offset);
      return found && { range: toRange(cursor.document, found.range), contents: markdown(found.markdown) };
    };
    if (openFile(session, params.textDocument.uri) || inScript()) await editor.loadDescriptions();
    const cursor = cursorOf(session, params);
    if (!cursor) return inScript() ?? null;
    const found = editor.hoverWithValues(cursor.file, cursor.offset, valuesOf(params.textDocument.uri)?.values);
    return found ? { range: toRange(cursor.document, found.range), contents: markdown(found.markdown) } : null;
  });

  connection.onSignatureHelp((params) => {
    const cursor = cursorOf(session, params) ?? scriptCursorOf(session, params);
    const help = cursor && editor.signatures(cursor.file, cursor.offset);
    if (!help) return null;
    const signatures = help.signatures.map(
      (each): lsp.SignatureInformation => ({
        label: each.label,
        documentation: markdown(each.markdown),
        parameters: each.parameters.map(({ start, end }) => ({ label: [start, end] })),
      }),
    );
    return { signatures, activeSignature: help.active, activeParameter: help.argument };
  });

  connection.onRequest(STARTER, () => editor.RGD_SNIPPET);
  connection.onRequest(GRAPHS, ({ uri = "" }: Scope): GraphView[] => {
    const analysis = session.analysisOf(uri);
    return (analysis ? editor.picturesOf(analysis) : []).map(({ name, nodes, gaps }) => ({
      name: gaps ? `${name} (it may have more resources)` : name,
      nodes: nodes.map((node) => {
        const { id, kind, conditions, errors, warnings, needs, parent, place, extent } = node;
        return {
          id,
          kind,
          conditions,
          errors,
          warnings,
          needs,
          parent,
          traits: editor.traitsOf(node),
          location: toLocation(session, uri, place),
          extent: toLocation(session, uri, extent).range,
        };
      }),
    }));
  });
}
