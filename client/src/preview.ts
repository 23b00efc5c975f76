import * as vscode from "vscode";
import {
  PREVIEW,
  PREVIEW_CHOICES,
  type Preview,
  type PreviewChoices,
  type PreviewSubject,
} from "../../server/src/lsp/preview-protocol";
import { holdsGraph } from "./authoring";
import { notify } from "./notices";
import type { Server } from "./server";

const { commands, window, workspace, Uri, ViewColumn } = vscode;

const SCHEME = "kro-preview";

/** Milliseconds of quiet before open previews are rendered again. */
const DELAY = 100;

export function registerPreview(context: vscode.ExtensionContext, server: Server): void {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const lastRendered = new Map<string, string>();
  const outOfDate = new Set<string>();
  const faded = window.createTextEditorDecorationType({ opacity: "0.55" });
  const notice = window.createStatusBarItem("kroAnalyzer.previewOutOfDate", vscode.StatusBarAlignment.Left);
  notice.name = "kro preview";
  notice.text = "$(warning) Preview out of date";
  notice.tooltip = "The first lines of the preview say why it cannot be rendered now.";
  notice.backgroundColor = new vscode.ThemeColor("statusBarItem.warningBackground");
  let timer: NodeJS.Timeout | undefined;

  /** Half-typed text has errors most of the time, so the last result stays in view below them. */
  async function provideTextDocumentContent({ query }: vscode.Uri): Promise<string> {
    const { text, rendered } = await server.request<Preview>(PREVIEW, JSON.parse(query));
    if (rendered) lastRendered.set(query, text);
    const last = lastRendered.get(query);
    const stale = !rendered && last !== undefined;
    if (stale) outOfDate.add(query);
    else outOfDate.delete(query);
    return stale ? `${text}#\n# Out of date: what follows was rendered earlier.\n\n${last}` : text;
  }

  /** The line that says so may be scrolled out of sight. */
  function markOutOfDate(): void {
    const previews = window.visibleTextEditors.filter(({ document }) => document.uri.scheme === SCHEME);
    const stale = previews.filter(({ document }) => outOfDate.has(document.uri.query));
    for (const editor of previews) {
      const { document } = editor;
      const start = document.positionAt(document.getText().search(/^[^#]/m));
      const earlier = new vscode.Range(start, new vscode.Position(document.lineCount, 0));
      editor.setDecorations(faded, stale.includes(editor) ? [earlier] : []);
    }
    if (stale.length > 0) notice.show();
    else notice.hide();
  }

  function refresh(): void {
    for (const { uri } of workspace.textDocuments) if (uri.scheme === SCHEME) changed.fire(uri);
  }

  function schedule(): void {
    clearTimeout(timer);
    timer = setTimeout(refresh, DELAY);
  }

  markRgdEditor();
  context.subscriptions.push(
    changed,
    faded,
    notice,
    window.onDidChangeVisibleTextEditors(markOutOfDate),
    workspace.onDidChangeTextDocument(({ document }) => {
      if (document.uri.scheme === SCHEME) markOutOfDate();
      else if (document === window.activeTextEditor?.document) markRgdEditor();
    }),
    workspace.onDidSaveTextDocument(followSaved),
    workspace.onDidRenameFiles(async ({ files }) => {
      for (const { oldUri, newUri } of files) await follow(oldUri, newUri);
    }),
    window.onDidChangeActiveTextEditor(markRgdEditor),
    workspace.registerTextDocumentContentProvider(SCHEME, { onDidChange: changed.event, provideTextDocumentContent }),
    workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && lastRendered.delete(uri.query)),
    server.onDidChange(schedule),
    // A preview that was still opening has missed the edits made meanwhile.
    workspace.onDidOpenTextDocument(({ uri }) => uri.scheme === SCHEME && schedule()),
    commands.registerCommand("kroAnalyzer.previewInstance", (uri?: unknown) =>
      previewInstance(server, uri instanceof Uri ? uri : window.activeTextEditor?.document.uri),
    ),
  );
}

/** Decides whether the editor's title has the button. */
function markRgdEditor(): void {
  const document = window.activeTextEditor?.document;
  const showsRgd = !!document && document.uri.scheme !== SCHEME && holdsGraph(document);
  void commands.executeCommand("setContext", "kroAnalyzer.showsRgd", showsRgd);
}

async function previewInstance(server: Server, uri: vscode.Uri | undefined): Promise<void> {
  if (!uri) return void window.showInformationMessage("Open an RGD to preview an instance of it.");
  const { choices, starters, problem } = await server.request<PreviewChoices>(PREVIEW_CHOICES, { uri: uri.toString() });
  if (problem) return notify("info", problem);
  const [only, another] = choices;
  if (only && !another) return show(only.name, only.subject);
  const items = [
    ...choices.map(({ name, file, subject }) => ({
      label: plain(name),
      description: plain(file),
      open: () => show(name, subject),
    })),
    ...starters.map(({ kind, text }) => ({
      label: `$(add) Create a starter ${plain(kind)}`,
      open: () => start(uri, kind, text),
    })),
  ];
  const title = only ? "The instance or case to preview" : "The workspace has no instance of this RGD";
  await (await window.showQuickPick(items, { title, matchOnDescription: true }))?.open();
}

/** A quick pick draws `$(name)` as an icon. */
export const plain = (text: string): string => text.replaceAll("$(", "\\$(");

async function start(rgd: vscode.Uri, kind: string, content: string): Promise<void> {
  const document = await workspace.openTextDocument({ language: "yaml", content });
  await window.showTextDocument(document, { preview: false });
  await show(`starter ${kind}`, { rgd: rgd.toString(), source: document.uri.toString(), index: 0 });
}

/** Saving an untitled document makes another, and only their text links the two. A formatter may run in between. */
async function followSaved(saved: vscode.TextDocument): Promise<void> {
  const gist = (document: vscode.TextDocument) => document.getText().replace(/[\s"']/g, "");
  const untitled = workspace.textDocuments.find((each) => each.isUntitled && gist(each) === gist(saved));
  if (untitled) await follow(untitled.uri, saved.uri);
}

/** Replaces each preview that reads a document with one that reads it under its new name. */
async function follow(from: vscode.Uri, to: vscode.Uri): Promise<void> {
  const moved = (uri: string) => (uri === from.toString() ? to.toString() : uri);
  const tabs = () => window.tabGroups.all.flatMap((group) => group.tabs);
  const uriOf = ({ input }: vscode.Tab) => (input instanceof vscode.TabInputText ? input.uri : undefined);
  for (const tab of tabs()) {
    const uri = uriOf(tab);
    if (uri?.scheme !== SCHEME) continue;
    const subject: PreviewSubject = JSON.parse(uri.query);
    const query = JSON.stringify({ ...subject, rgd: moved(subject.rgd), source: moved(subject.source) });
    if (query === uri.query) continue;
    const { viewColumn } = tab.group;
    await window.showTextDocument(uri.with({ query }), { viewColumn, preserveFocus: true, preview: false });
    await window.tabGroups.close(
      tabs().filter((each) => uriOf(each)?.toString() === uri.toString()),
      true,
    );
  }
}

async function show(name: string, subject: PreviewSubject): Promise<void> {
  // A tab shows only what follows the last slash.
  const path = `Preview of ${name.replace(/[/\\]/g, " ")}.yaml`;
  const uri = Uri.from({ scheme: SCHEME, path, query: JSON.stringify(subject) });
  await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false });
}
