import * as vscode from "vscode";
import type { Range } from "vscode-languageclient/node";
import { PREVIEW_CHOICES, type PreviewChoices } from "../../server/src/lsp/preview-protocol";
import { CHOOSE_INSTANCE_COMMAND, SHOW_VALUES_COMMAND, SKIPPED } from "../../server/src/lsp/values-protocol";
import { notify } from "./notices";
import { plain } from "./preview";
import type { Server } from "./server";

const { commands, window } = vscode;

/** Asks which instance an RGD shows its values for, and dims the resources that it skips. The rest is plain LSP. */
export function registerValues(context: vscode.ExtensionContext, server: Server): void {
  const dimmed = window.createTextEditorDecorationType({ opacity: "0.45" });
  /** The URIs of the RGDs that have an instance chosen. */
  const chosen = new Set<string>();

  async function dim(editor: vscode.TextEditor): Promise<void> {
    const { uri, version } = editor.document;
    const ranges = await server.request<Range[]>(SKIPPED, { uri: uri.toString() });
    if (editor.document.version !== version) return;
    editor.setDecorations(
      dimmed,
      ranges.map(({ start, end }) => new vscode.Range(start.line, start.character, end.line, end.character)),
    );
  }

  const dimAll = () =>
    Promise.all(window.visibleTextEditors.filter(({ document }) => chosen.has(document.uri.toString())).map(dim));

  async function choose(given: unknown): Promise<void> {
    const uri = typeof given === "string" ? given : window.activeTextEditor?.document.uri.toString();
    if (!uri) return void window.showInformationMessage("Open an RGD to see its values for an instance.");
    const { choices, problem } = await server.request<PreviewChoices>(PREVIEW_CHOICES, { uri });
    const items = [
      ...choices.map((choice) => ({ label: plain(choice.name), description: plain(choice.file), choice })),
      ...(chosen.has(uri) ? [{ label: "$(eye-closed) Hide the values", choice: null }] : []),
    ];
    if (items.length === 0) {
      const lack = "The workspace has no instance of this RGD. Preview Instance can create one.";
      return notify("info", problem ?? lack);
    }
    const title = "The instance or case to show values for";
    const picked = await window.showQuickPick(items, { title, matchOnDescription: true });
    if (!picked) return;
    const rgd = picked.choice?.subject.rgd ?? uri;
    await commands.executeCommand(SHOW_VALUES_COMMAND, rgd, picked.choice);
    chosen.add(rgd);
    if (rgd !== uri) await window.showTextDocument(vscode.Uri.parse(rgd));
    await dimAll();
    if (!picked.choice) chosen.delete(rgd);
  }

  context.subscriptions.push(
    dimmed,
    server.onDidChange(dimAll),
    window.onDidChangeVisibleTextEditors(dimAll),
    commands.registerCommand(CHOOSE_INSTANCE_COMMAND, choose),
  );
}
