import * as lsp from "vscode-languageserver/node";
import { signatureText } from "../ide/calls";
import { TRIGGERS } from "../ide/completion";
import { RGD_SNIPPET } from "../ide/completion/snippets";
import { hover } from "../ide/hover";
import { prose } from "../ide/markdown";
import { picturesOf, traitsOf } from "../ide/picture";
import { signatureHelp } from "../ide/signature-help";
import { TOKEN_TYPES } from "../ide/tokens";
import { loadDescriptions } from "../kube/schema/bundled";
import { registerCompletion } from "./completion";
import { toLocation, toRange } from "./convert";
import { cursorOf, openFile } from "./ide-files";
import { GRAPHS, type GraphView, STARTER } from "./ide-protocol";
import { registerNavigation } from "./navigation";
import type { Scope } from "./protocol";
import type { Session } from "./session";
import { registerSymbols } from "./symbols";

export const IDE_CAPABILITIES: lsp.ServerCapabilities = {
  completionProvider: { triggerCharacters: TRIGGERS, resolveProvider: true },
  hoverProvider: true,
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
    legend: { tokenTypes: TOKEN_TYPES, tokenModifiers: [] },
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

  connection.onHover(async (params) => {
    if (openFile(session, params.textDocument.uri)) await loadDescriptions();
    const cursor = cursorOf(session, params);
    const found = cursor && hover(cursor.file, cursor.offset);
    return found ? { range: toRange(cursor.document, found.range), contents: markdown(found.markdown) } : null;
  });

  connection.onSignatureHelp((params) => {
    const cursor = cursorOf(session, params);
    const help = cursor && signatureHelp(cursor.file, cursor.offset);
    if (!help) return null;
    const signatures = help.signatures.map((signature): lsp.SignatureInformation => {
      let start = signature.opening.length;
      const parameters = signature.parameters.map(({ length }): lsp.ParameterInformation => {
        const label: [number, number] = [start, start + length];
        start += length + ", ".length;
        return { label };
      });
      return { label: signatureText(signature), documentation: markdown(prose(signature.doc)), parameters };
    });
    return { signatures, activeSignature: help.active, activeParameter: help.argument };
  });

  connection.onRequest(STARTER, () => RGD_SNIPPET);
  connection.onRequest(GRAPHS, ({ uri = "" }: Scope): GraphView[] => {
    const analysis = session.analysisOf(uri);
    return (analysis ? picturesOf(analysis) : []).map(({ name, nodes }) => ({
      name,
      nodes: nodes.map((node) => {
        const { id, kind, conditions, errors, needs, place } = node;
        return {
          id,
          kind,
          conditions,
          errors,
          needs,
          traits: traitsOf(node),
          location: toLocation(session, uri, place),
        };
      }),
    }));
  });
}
