import * as vscode from "vscode";
import {
  CONTEXTS,
  type Contexts,
  PULL_SCHEMAS,
  type Pulled,
  REFRESH,
  type Status,
} from "../../server/src/lsp/protocol";
import { count } from "../../server/src/text/words";
import { notify } from "./notices";
import type { Server } from "./server";
import { describeStatus } from "./status-text";

const { window, workspace, commands } = vscode;

export function registerClusterCommands(context: vscode.ExtensionContext, server: Server): void {
  context.subscriptions.push(
    commands.registerCommand("kroAnalyzer.refreshCluster", () => refresh(server)),
    commands.registerCommand("kroAnalyzer.selectContext", (name?: string) => selectContext(server, name)),
    commands.registerCommand("kroAnalyzer.pullSchemas", () => pullSchemas(server)),
  );
}

const withProgress = <Result>(title: string, work: Promise<Result>) =>
  window.withProgress({ location: vscode.ProgressLocation.Notification, title }, () => work);

async function refresh(server: Server): Promise<Status> {
  const status = await withProgress("kro: asking the cluster", server.request<Status>(REFRESH));
  if (status.state !== "ready") notify("warning", describeStatus(status, Date.now()).sentence);
  return status;
}

/** The choice is a setting of ours. The kubeconfig is never edited. */
async function selectContext(server: Server, given: string | undefined): Promise<void> {
  const uri = window.activeTextEditor?.document.uri;
  const folder = (uri && workspace.getWorkspaceFolder(uri)) ?? workspace.workspaceFolders?.[0];
  const settings = workspace.getConfiguration("kroAnalyzer.cluster", folder);
  const name = typeof given === "string" ? given : await pickContext(server, settings.get("context", ""));
  if (name === undefined) return;
  const target = folder ? vscode.ConfigurationTarget.WorkspaceFolder : vscode.ConfigurationTarget.Global;
  await settings.update("context", name, target);
}

async function pickContext(server: Server, pinned: string): Promise<string | undefined> {
  const { names, current } = await server.request<Contexts>(CONTEXTS);
  if (names.length === 0) {
    const reason = workspace.isTrusted
      ? "No kubeconfig with a context was found."
      : "Trust this workspace to use a cluster.";
    void window.showInformationMessage(reason);
    return undefined;
  }
  const mark = (name: string) => (name === pinned ? "in use" : undefined);
  const items = [
    { name: "", label: "Follow the current context", detail: current, description: mark("") },
    ...names.map((name) => ({ name, label: name, description: mark(name) })),
  ];
  return (await window.showQuickPick(items, { title: "The context to check this folder against" }))?.name;
}

async function pullSchemas(server: Server): Promise<void> {
  const pulled = await withProgress("kro: downloading CRDs", server.request<Pulled>(PULL_SCHEMAS));
  const failures = pulled.filter(({ error }) => error !== undefined);
  for (const { url, error } of failures) notify("error", `${url}: ${error}`);
  if (failures.length > 0) return;
  notify(
    "info",
    pulled.length > 0
      ? `Downloaded ${count(pulled.length, "schema file")}.`
      : "kro-analyzer.yaml lists no URL under `crds`, and no kind in use comes from a catalogue.",
  );
}
