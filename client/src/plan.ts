import * as vscode from "vscode";
import { PLAN } from "../../server/src/lsp/plan-protocol";
import type { Answer } from "../../server/src/lsp/terraform-protocol";
import { activeScope, type Server } from "./server";

const { commands, languages, window, workspace, Uri, ViewColumn } = vscode;

const SCHEME = "kro-plan";

/** Milliseconds of quiet before an open plan is made again. */
const DELAY = 700;

export function registerPlan(context: vscode.ExtensionContext, server: Server): void {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  let timer: NodeJS.Timeout | undefined;

  async function provideTextDocumentContent({ query }: vscode.Uri): Promise<string> {
    const answer = await server.request<Answer<{ text: string }>>(PLAN, JSON.parse(query));
    return "refusal" in answer ? `${answer.refusal}\n` : answer.text;
  }

  function refresh(): void {
    for (const { document } of window.visibleTextEditors)
      if (document.uri.scheme === SCHEME) changed.fire(document.uri);
  }

  function schedule(): void {
    clearTimeout(timer);
    timer = setTimeout(refresh, DELAY);
  }

  async function show(): Promise<void> {
    const uri = Uri.from({ scheme: SCHEME, path: "Plan against HEAD", query: JSON.stringify(activeScope()) });
    changed.fire(uri);
    // The language is coloured as a diff, and wraps its lines to fit half a window.
    const document = await languages.setTextDocumentLanguage(await workspace.openTextDocument(uri), SCHEME);
    await window.showTextDocument(document, { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false });
  }

  context.subscriptions.push(
    changed,
    workspace.registerTextDocumentContentProvider(SCHEME, { onDidChange: changed.event, provideTextDocumentContent }),
    workspace.onDidChangeTextDocument(({ document }) => document.uri.scheme === "file" && schedule()),
    // A plan that was hidden, or still opening, has missed the edits made meanwhile.
    window.onDidChangeVisibleTextEditors(schedule),
    commands.registerCommand("kroAnalyzer.planChanges", show),
  );
}
