import * as vscode from "vscode";
import { GENERATE, type GeneratedView } from "../../server/src/lsp/ide-protocol";
import { notify } from "./notices";
import type { Server } from "./server";

const COMMANDS = {
  "kroAnalyzer.generateCrd": "crd",
  "kroAnalyzer.generateSchema": "schema",
  "kroAnalyzer.generateInstance": "instance",
  "kroAnalyzer.generateRbac": "rbac",
};

export function registerGenerate(context: vscode.ExtensionContext, server: Server): void {
  for (const [command, what] of Object.entries(COMMANDS))
    context.subscriptions.push(vscode.commands.registerCommand(command, () => generate(server, what)));
}

/** Opens each result unsaved, so that the user chooses where it goes. */
async function generate(server: Server, what: string): Promise<void> {
  const uri = vscode.window.activeTextEditor?.document.uri.toString();
  if (!uri) return void vscode.window.showInformationMessage("Open an RGD first.");
  const { documents, notes } = await server.request<GeneratedView>(GENERATE, { uri, what });
  for (const document of documents) {
    const opened = await vscode.workspace.openTextDocument(document);
    await vscode.window.showTextDocument(opened, { viewColumn: vscode.ViewColumn.Beside, preview: false });
  }
  // A notification makes a link of `[text](target)`, and the notes quote the file.
  if (notes.length > 0) notify("warning", notes.join(" "));
}
