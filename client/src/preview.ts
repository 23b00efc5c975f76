import { posix } from "node:path";
import * as vscode from "vscode";
import {
  PREVIEW,
  PREVIEW_CHOICES,
  type Preview,
  type PreviewChoices,
  type PreviewSubject,
} from "../../server/src/lsp/preview-protocol";
import { asPlainNotice } from "../../server/src/lsp/protocol";
import type { Server } from "./server";

const { commands, window, workspace, Uri, ViewColumn } = vscode;

const SCHEME = "kro-preview";

/** Milliseconds of quiet before open previews are rendered again. */
const DELAY = 100;

export function registerPreview(context: vscode.ExtensionContext, server: Server): void {
  const changed = new vscode.EventEmitter<vscode.Uri>();
  const lastRendered = new Map<string, string>();
  let timer: NodeJS.Timeout | undefined;

  /** Half-typed text has errors most of the time, so the last result stays in view below them. */
  async function provideTextDocumentContent({ query }: vscode.Uri): Promise<string> {
    const { text, rendered } = await server.request<Preview>(PREVIEW, JSON.parse(query));
    if (rendered) lastRendered.set(query, text);
    const last = lastRendered.get(query);
    return rendered || last === undefined
      ? text
      : `${text}#\n# Out of date: what follows was rendered earlier.\n\n${last}`;
  }

  function refresh(): void {
    for (const { uri } of workspace.textDocuments) if (uri.scheme === SCHEME) changed.fire(uri);
  }

  markRgdEditor();
  context.subscriptions.push(
    changed,
    window.onDidChangeActiveTextEditor(markRgdEditor),
    workspace.registerTextDocumentContentProvider(SCHEME, { onDidChange: changed.event, provideTextDocumentContent }),
    workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && lastRendered.delete(uri.query)),
    server.onDidChange(() => {
      clearTimeout(timer);
      timer = setTimeout(refresh, DELAY);
    }),
    commands.registerCommand("kroAnalyzer.previewInstance", (uri?: unknown) =>
      previewInstance(server, uri instanceof Uri ? uri : window.activeTextEditor?.document.uri),
    ),
  );
}

/** Decides whether the editor's title has the button. */
function markRgdEditor(): void {
  const document = window.activeTextEditor?.document;
  const showsRgd =
    document?.uri.scheme !== SCHEME && /^kind: *["']?ResourceGraphDefinition\b/m.test(document?.getText() ?? "");
  void commands.executeCommand("setContext", "kroAnalyzer.showsRgd", showsRgd);
}

async function previewInstance(server: Server, uri: vscode.Uri | undefined): Promise<void> {
  if (!uri) return void window.showInformationMessage("Open an RGD to preview an instance of it.");
  const { choices, starters, problem } = await server.request<PreviewChoices>(PREVIEW_CHOICES, { uri: uri.toString() });
  if (problem) return void window.showInformationMessage(asPlainNotice(problem));
  const [only, another] = choices;
  if (only && !another) return show(only.subject);
  const items = [
    ...choices.map(({ name, file, subject }) => ({
      label: plain(name),
      description: plain(file),
      open: () => show(subject),
    })),
    ...starters.map(({ kind, text }) => ({
      label: `$(add) Create a starter ${plain(kind)}`,
      open: () => start(uri, text),
    })),
  ];
  const title = only ? "The instance or case to preview" : "The workspace has no instance of this RGD";
  await (await window.showQuickPick(items, { title, matchOnDescription: true }))?.open();
}

/** A quick pick draws `$(name)` as an icon. */
export const plain = (text: string): string => text.replaceAll("$(", "\\$(");

async function start(rgd: vscode.Uri, content: string): Promise<void> {
  const document = await workspace.openTextDocument({ language: "yaml", content });
  await window.showTextDocument(document, { preview: false });
  await show({ rgd: rgd.toString(), source: document.uri.toString(), index: 0 });
}

async function show(subject: PreviewSubject): Promise<void> {
  const { name } = posix.parse(Uri.parse(subject.rgd).path);
  const uri = Uri.from({ scheme: SCHEME, path: `Preview ${name}.yaml`, query: JSON.stringify(subject) });
  await window.showTextDocument(uri, { viewColumn: ViewColumn.Beside, preserveFocus: true, preview: false });
}
