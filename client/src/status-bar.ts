import * as vscode from "vscode";
import { STATUS, type Status } from "../../server/src/lsp/protocol";
import { activeScope, type Server } from "./server";
import { describeStatus } from "./status-text";

/** Milliseconds between updates. Each lets the server see whether the cluster has gone or come back. */
const TICK = 5_000;

/** Shows, for a file that concerns kro, which kro judges it and what the cluster has said. */
export function registerStatusBar(context: vscode.ExtensionContext, server: Server): void {
  const item = vscode.window.createStatusBarItem("kroAnalyzer.status", vscode.StatusBarAlignment.Left);
  item.name = "kro";
  item.command = "kroAnalyzer.selectContext";

  async function update(): Promise<void> {
    const scope = activeScope();
    const status =
      server.started && scope.uri ? await server.request<Status>(STATUS, scope).catch(() => undefined) : undefined;
    if (scope.uri !== activeScope().uri) return;
    if (!status?.relevant) return item.hide();
    const { icon, label, sentence } = describeStatus(status, Date.now());
    item.text = `${status.kro} $(${icon}) ${label}`;
    item.tooltip = `${sentence}\nJudged as ${status.kro}. Click to select a context.`;
    item.backgroundColor =
      status.state === "unknown" ? new vscode.ThemeColor("statusBarItem.warningBackground") : undefined;
    item.show();
  }

  const timer = setInterval(update, TICK);
  context.subscriptions.push(item, server.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update), {
    dispose: () => clearInterval(timer),
  });
}
