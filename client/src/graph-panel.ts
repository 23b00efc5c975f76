import { homedir } from "node:os";
import { posix } from "node:path";
import * as vscode from "vscode";
import { GRAPHS, type GraphView } from "../../server/src/lsp/ide-protocol";
import type { Drawing } from "./graph-layout";
import { type FromPage, graphPage, type NodeIndex, type ToPage } from "./graph-page";
import { notify } from "./notices";
import type { Server } from "./server";

/** Milliseconds of quiet before the picture follows an edit. */
const DELAY = 150;

export function registerGraphPanel(context: vscode.ExtensionContext, server: Server): void {
  let panel: GraphPanel | undefined;
  context.subscriptions.push(
    vscode.commands.registerCommand("kroAnalyzer.showGraph", async () => {
      const nearest = await nearestGraphs(server);
      if (!nearest) return panel ? panel.reveal() : void offerNewRgd();
      panel ??= new GraphPanel(context.extensionUri, server, nearest.uri, () => {
        panel = undefined;
      });
      panel.reveal();
      await panel.show(nearest.uri, nearest.graphs);
    }),
  );
}

/** Those of the active editor, or else of another open file: no editor is active while the walkthrough is. */
async function nearestGraphs(server: Server): Promise<{ uri: vscode.Uri; graphs: GraphView[] } | undefined> {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  const shown = [activeTextEditor ?? [], visibleTextEditors].flat().map(({ document }) => document);
  const others = vscode.workspace.textDocuments.filter(({ uri }) => uri.scheme === "file" || uri.scheme === "untitled");
  for (const { uri } of new Set([...shown, ...others.reverse()])) {
    const graphs = await graphsOf(server, uri);
    if (graphs.length > 0) return { uri, graphs };
  }
  return undefined;
}

async function offerNewRgd(): Promise<void> {
  const message = "Open an RGD or a TypeKro composition to see its graph.";
  if (!(await vscode.window.showInformationMessage(message, "Start a New RGD"))) return;
  await vscode.commands.executeCommand("kroAnalyzer.newRgd");
  await vscode.commands.executeCommand("kroAnalyzer.showGraph");
}

const graphsOf = (server: Server, uri: vscode.Uri) => server.request<GraphView[]>(GRAPHS, { uri: uri.toString() });

/** One panel, which follows the active editor for as long as that has a graph. */
class GraphPanel {
  private readonly panel: vscode.WebviewPanel;
  private graphs: readonly GraphView[] = [];
  private drawings: readonly Drawing[] = [];
  /** What the page was last sent, without the locations, which change with every keystroke. */
  private drawn = "";
  /** Where the page was last told that the cursor is. */
  private cursor = "";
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
      vscode.window.onDidChangeTextEditorSelection(() => this.schedule()),
    ];
    this.panel.onDidDispose(() => {
      this.closed = true;
      clearTimeout(this.timer);
      for (const listener of listeners) listener.dispose();
      onClose();
    });
    webview.html = graphPage((name) => webview.asWebviewUri(vscode.Uri.joinPath(media, name)).toString());
  }

  reveal(): void {
    this.panel.reveal();
  }

  async show(uri: vscode.Uri, graphs: readonly GraphView[]): Promise<void> {
    const { layOut } = await import("./graph-layout");
    const shape = JSON.stringify([uri.path, graphs], (key, value) =>
      key === "location" || key === "extent" ? undefined : value,
    );
    this.uri = uri;
    this.graphs = graphs;
    if (this.closed) return;
    if (shape !== this.drawn) {
      this.drawn = shape;
      this.panel.title = `Graph of ${posix.basename(uri.path)}`;
      this.drawings = graphs.map((graph, index) => layOut(graph, this.drawings[index]));
      this.send({ type: "draw", file: uri.toString(), drawings: this.drawings });
    }
    this.followCursor();
  }

  private send(message: ToPage): void {
    void this.panel.webview.postMessage(message);
  }

  /** Only a cursor that has moved is followed, so a selection made in the panel lasts. */
  private followCursor(): void {
    const { activeTextEditor, visibleTextEditors } = vscode.window;
    const editor = activeTextEditor ?? visibleTextEditors.find(({ document }) => document.uri.path === this.uri.path);
    if (!editor) return;
    const [uri, { line }] = [editor.document.uri.toString(), editor.selection.active];
    const [at] = this.graphs.flatMap(({ nodes }, graph) => {
      const node = nodes.findLastIndex(
        ({ location, extent }) => location.uri === uri && extent.start.line <= line && line <= extent.end.line,
      );
      return node < 0 ? [] : [{ graph, node }];
    });
    const cursor = JSON.stringify([uri, line, at]);
    if (cursor !== this.cursor) this.send({ type: "cursor", at });
    this.cursor = cursor;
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
      this.cursor = "";
      return this.show(this.uri, this.graphs);
    }
    return message.type === "open" ? this.open(message, message.preserveFocus) : this.save(message.svg);
  }

  private async save(svg: string): Promise<void> {
    const folder =
      this.uri.scheme === "untitled"
        ? (vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir()))
        : vscode.Uri.joinPath(this.uri, "..");
    const defaultUri = vscode.Uri.joinPath(folder, `${posix.parse(this.uri.path).name}.svg`);
    const target = await vscode.window.showSaveDialog({ defaultUri, filters: { SVG: ["svg"] } });
    if (!target) return;
    await vscode.workspace.fs.writeFile(target, Buffer.from(svg)).then(undefined, (error: Error) => {
      notify("error", `The graph was not saved: ${error.message}`);
    });
  }

  private async open({ graph, node }: NodeIndex, preserveFocus: boolean): Promise<void> {
    const { uri, range } = this.graphs[graph]?.nodes[node]?.location ?? {};
    if (!uri || !range) return;
    const { start, end } = range;
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === uri);
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), {
      viewColumn: editor?.viewColumn ?? vscode.ViewColumn.One,
      preserveFocus,
      selection: new vscode.Range(start.line, start.character, end.line, end.character),
    });
  }
}
