import { randomUUID } from "node:crypto";
import { basename } from "node:path";
import * as vscode from "vscode";
import { GRAPHS, type GraphView } from "../../server/src/lsp/ide-protocol";
import type { Server } from "./server";

/** Milliseconds of quiet before the picture follows an edit. */
const DELAY = 150;

type FromPage = { readonly type: "ready" } | { readonly type: "open"; readonly graph: number; readonly node: number };

export function registerGraphPanel(context: vscode.ExtensionContext, server: Server): void {
  let panel: GraphPanel | undefined;
  context.subscriptions.push(
    vscode.commands.registerCommand("kroAnalyzer.showGraph", async () => {
      const uri = vscode.window.activeTextEditor?.document.uri;
      const graphs = uri ? await graphsOf(server, uri) : [];
      if (!uri || graphs.length === 0) {
        if (panel) panel.reveal();
        else void vscode.window.showInformationMessage("Open an RGD or a TypeKro composition to see its graph.");
        return;
      }
      panel ??= new GraphPanel(context.extensionUri, server, uri, () => {
        panel = undefined;
      });
      panel.reveal();
      await panel.show(uri, graphs);
    }),
  );
}

const graphsOf = (server: Server, uri: vscode.Uri) => server.request<GraphView[]>(GRAPHS, { uri: uri.toString() });

/** One panel, which follows the active editor for as long as that has a graph. */
class GraphPanel {
  private readonly panel: vscode.WebviewPanel;
  private graphs: readonly GraphView[] = [];
  /** What the page was last sent, without the locations, which change with every keystroke. */
  private drawn = "";
  private timer: NodeJS.Timeout | undefined;
  private closed = false;

  constructor(
    extension: vscode.Uri,
    private readonly server: Server,
    private uri: vscode.Uri,
    onClose: () => void,
  ) {
    const media = vscode.Uri.joinPath(extension, "media");
    this.panel = vscode.window.createWebviewPanel("kroAnalyzer.graph", "Graph", vscode.ViewColumn.Beside, {
      enableScripts: true,
      enableForms: false,
      localResourceRoots: [media],
    });
    const { webview } = this.panel;
    const listeners = [
      webview.onDidReceiveMessage((message: FromPage) => this.receive(message)),
      server.onDidChange(() => this.schedule()),
      vscode.window.onDidChangeActiveTextEditor(() => this.schedule()),
    ];
    this.panel.onDidDispose(() => {
      this.closed = true;
      clearTimeout(this.timer);
      for (const listener of listeners) listener.dispose();
      onClose();
    });
    webview.html = page(webview, media);
  }

  reveal(): void {
    this.panel.reveal();
  }

  async show(uri: vscode.Uri, graphs: readonly GraphView[]): Promise<void> {
    const { layOut } = await import("./graph-layout");
    const shape = JSON.stringify([uri.path, graphs], (key, value) => (key === "location" ? undefined : value));
    this.uri = uri;
    this.graphs = graphs;
    if (this.closed || shape === this.drawn) return;
    this.drawn = shape;
    this.panel.title = `Graph of ${basename(uri.path)}`;
    await this.panel.webview.postMessage(graphs.map(layOut));
  }

  private schedule(): void {
    clearTimeout(this.timer);
    // A request fails while the server restarts, after which it announces a change.
    this.timer = setTimeout(() => this.refresh().catch(() => {}), DELAY);
  }

  private async refresh(): Promise<void> {
    const active = vscode.window.activeTextEditor?.document.uri;
    const followed = active ? await graphsOf(this.server, active) : [];
    if (active && followed.length > 0) return this.show(active, followed);
    const isOpen = vscode.workspace.textDocuments.some(({ uri }) => uri.toString() === this.uri.toString());
    if (isOpen) await this.show(this.uri, await graphsOf(this.server, this.uri));
  }

  private async receive(message: FromPage): Promise<void> {
    if (message.type === "ready") {
      // A hidden page is thrown away, and loads again when it is shown.
      this.drawn = "";
      return this.show(this.uri, this.graphs);
    }
    const { uri, range } = this.graphs[message.graph]?.nodes[message.node]?.location ?? {};
    if (!uri || !range) return;
    const { start, end } = range;
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri);
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
      viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One,
      selection: new vscode.Range(start.line, start.character, end.line, end.character),
    });
  }
}

/** The page holds none of the user's text. That comes in messages, and is only ever set as text. */
function page(webview: vscode.Webview, media: vscode.Uri): string {
  const file = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(media, name));
  const nonce = randomUUID();
  const policy = `default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <link rel="stylesheet" nonce="${nonce}" href="${file("graph.css")}">
    <title>Graph</title>
  </head>
  <body>
    <header>
      <p>Numbered in the order of creation. Arrow keys move, and Enter opens.</p>
      <button id="smaller" aria-label="Zoom out">−</button>
      <button id="larger" aria-label="Zoom in">+</button>
      <button id="fit">Fit</button>
    </header>
    <main></main>
    <script nonce="${nonce}" src="${file("graph.js")}"></script>
  </body>
</html>`;
}
