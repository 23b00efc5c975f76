import * as vscode from "vscode";
import type { CodeAction } from "vscode-languageclient/node";
import { STARTER } from "../../server/src/lsp/ide-protocol";
import type { Server } from "./server";

/** The first letter of a name in an open `${`. After `${` or a dot, the server's own triggers have opened the list. */
const NAME_BEGINS = /\$\{[^}]*[\s([,!:+*/<>=&|-][A-Za-z]$/;

/** Whether a document seems to hold an RGD or a Graph. */
export const holdsGraph = (document: vscode.TextDocument): boolean =>
  /^kind: *["']?(ResourceGraphDefinition|Graph)\b/m.test(document.getText());

export function registerAuthoring(context: vscode.ExtensionContext, server: Server): void {
  context.subscriptions.push(
    vscode.workspace.onDidChangeTextDocument(suggestInExpression),
    vscode.commands.registerCommand("kroAnalyzer.fixAll", () => fixAll(server)),
    vscode.commands.registerCommand("kroAnalyzer.newRgd", async () => {
      const snippet = await server.request<string>(STARTER);
      const editor = await vscode.window.showTextDocument(
        await vscode.workspace.openTextDocument({ language: "yaml" }),
      );
      await editor.insertSnippet(new vscode.SnippetString(snippet));
    }),
  );
}

/** Asks the server itself: the editor drops a request for code actions when diagnostics or other providers change. */
async function fixAll(server: Server): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (!document) return;
  const { version } = document;
  const start = { line: 0, character: 0 };
  const [action] = await server.request<CodeAction[]>("textDocument/codeAction", {
    textDocument: { uri: document.uri.toString() },
    range: { start, end: start },
    context: { diagnostics: [], only: ["source.fixAll.kro"] },
  });
  if (!action?.edit) void vscode.window.showInformationMessage("No finding in this file has a safe fix.");
  else if (document.version === version) await server.apply(action.edit);
}

/** VS Code suggests nothing as one types in a string, and in YAML every expression is in one. */
function suggestInExpression({ document, contentChanges: [change], reason }: vscode.TextDocumentChangeEvent): void {
  const typed =
    change?.text.length === 1 && reason === undefined && document === vscode.window.activeTextEditor?.document;
  if (!typed || document.languageId !== "yaml") return;
  const { line, character } = change.range.start;
  const before = document.lineAt(line).text.slice(Math.max(0, character - 500), character + 1);
  if (!NAME_BEGINS.test(before) || !holdsGraph(document)) return;
  const wanted =
    vscode.workspace.getConfiguration("kroAnalyzer", document).get("enable") &&
    vscode.workspace.getConfiguration("editor", document).get("suggestOnTriggerCharacters");
  if (wanted) void vscode.commands.executeCommand("editor.action.triggerSuggest", { auto: true });
}
