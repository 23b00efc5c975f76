import * as vscode from "vscode";
import type { LanguageClient, ShowMessageParams, WorkspaceEdit } from "vscode-languageclient/node";
import { GUARD_COMMAND, INSPECT_COMMAND } from "../../server/src/lsp/live-protocol";
import { type InitializationOptions, type Scope, STATUS_CHANGED, TRUST_GRANTED } from "../../server/src/lsp/protocol";
import { CHOOSE_INSTANCE_COMMAND } from "../../server/src/lsp/values-protocol";
import { decode } from "../../server/src/text/decode";
import { notify } from "./notices";

const LANGUAGES = ["yaml", "json", "helm", "typescript", "typescriptreact", "javascript"];
const SELECTOR = ["file", "untitled"].flatMap((scheme) => LANGUAGES.map((language) => ({ scheme, language })));
const MENTIONS_KRO = /kro\.run\/|ResourceGraphDefinition|["']typekro["'/]/;
/** A group with a dot that is not one of Kubernetes' own. */
const CUSTOM_GROUP = /apiVersion["']?\s*:\s*["']?[\w-]+(\.[\w-]+)+(?<!\.k8s\.io)\//;
const DEFINES_RGD = /kind["']?\s*:\s*["']?ResourceGraphDefinition\b/;
/** By LSP's `MessageType`. */
const LEVELS: Record<number, "error" | "warning"> = { 1: "error", 2: "warning" };

/** The language server, which starts only when something in the workspace concerns kro. */
export class Server {
  private client: Promise<LanguageClient> | undefined;
  /** One for all clients, so that the log of a failed launch is followed by that of the next. */
  private log: vscode.LogOutputChannel | undefined;
  /** The documents that have prompted a search for an RGD, and the files that those searches have read. */
  private readonly prompted = new WeakSet<vscode.TextDocument>();
  private readonly searched = new Set<string>();
  private readonly changed = new vscode.EventEmitter<void>();
  /** Findings or the cluster's state may be different now. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly context: vscode.ExtensionContext) {
    const { workspace } = vscode;
    context.subscriptions.push(
      this.changed,
      workspace.onDidOpenTextDocument((document) => this.consider(document)),
      workspace.onDidChangeTextDocument(({ document }) => this.consider(document)),
      workspace.onDidGrantWorkspaceTrust(() =>
        this.running().then((client) => client?.sendNotification(TRUST_GRANTED)),
      ),
    );
    for (const document of workspace.textDocuments) this.consider(document);
    void this.startInKroProject();
  }

  get started(): boolean {
    return this.client !== undefined;
  }

  /** Starts the server if need be. */
  async request<Result>(method: string, params: object = activeScope()): Promise<Result> {
    return (await this.start()).sendRequest(method, params);
  }

  async apply(edit: WorkspaceEdit): Promise<void> {
    const { protocol2CodeConverter } = await this.start();
    await vscode.workspace.applyEdit(await protocol2CodeConverter.asWorkspaceEdit(edit));
  }

  async restart(): Promise<void> {
    const last = this.client;
    const client = await this.running();
    if (client) return client.restart();
    // A client that failed to start refuses to start again, so it is replaced.
    if (this.client === last) this.client = undefined;
    await this.start();
  }

  async stop(): Promise<void> {
    await (await this.running())?.stop();
  }

  private async running(): Promise<LanguageClient | undefined> {
    const client = await this.client?.catch(() => undefined);
    return client?.needsStop() ? client : undefined;
  }

  private consider(document: vscode.TextDocument): void {
    if (this.client || !vscode.languages.match(SELECTOR, document)) return;
    const text = document.getText();
    if (MENTIONS_KRO.test(text) || /kro-analyzer\.ya?ml$/.test(document.fileName)) void this.start();
    else if (!this.prompted.has(document) && CUSTOM_GROUP.test(text)) {
      this.prompted.add(document);
      void this.startBesideRgd();
    }
  }

  /** An object of a custom group can be an instance only if the workspace has an RGD. */
  private async startBesideRgd(): Promise<void> {
    for (const uri of await vscode.workspace.findFiles("**/*.{yaml,yml,json}", "**/{node_modules,.git}/**")) {
      if (this.client) return;
      if (this.searched.has(uri.path)) continue;
      this.searched.add(uri.path);
      if (DEFINES_RGD.test((await textOf(uri)) ?? "")) await this.start();
    }
  }

  /** An instance or a composition's helper need not mention kro, so the project itself is asked too. */
  private async startInKroProject(): Promise<void> {
    for (const { uri } of vscode.workspace.workspaceFolders ?? []) {
      const read = (name: string) => textOf(vscode.Uri.joinPath(uri, name));
      const configuration = (await read("kro-analyzer.yaml")) ?? (await read("kro-analyzer.yml"));
      if (configuration !== undefined || MENTIONS_KRO.test((await read("package.json")) ?? "")) {
        await this.start();
      }
    }
  }

  /** A failure is kept until Restart, or each keystroke would launch the server and report it again. */
  private start(): Promise<LanguageClient> {
    this.client ??= this.launch();
    return this.client;
  }

  private async launch(): Promise<LanguageClient> {
    const { LanguageClient, TransportKind } = await import("vscode-languageclient/node");
    const run = { module: this.context.asAbsolutePath("dist/server.js"), transport: TransportKind.stdio };
    const debug = { ...run, options: { execArgv: ["--inspect=127.0.0.1:6009"] } };
    if (!this.log) {
      this.log = vscode.window.createOutputChannel("kro-analyzer", { log: true });
      this.context.subscriptions.push(this.log);
    }
    const client = new LanguageClient(
      "kroAnalyzer",
      "kro-analyzer",
      { run, debug },
      {
        documentSelector: SELECTOR,
        outputChannel: this.log,
        initializationOptions: (): InitializationOptions => ({
          trusted: vscode.workspace.isTrusted,
          commands: [CHOOSE_INSTANCE_COMMAND, GUARD_COMMAND, INSPECT_COMMAND],
        }),
      },
    );
    client.onNotification(STATUS_CHANGED, () => this.changed.fire());
    // The library's own handler shows a long message cut off.
    client.onNotification("window/showMessage", ({ type, message }: ShowMessageParams) =>
      notify(LEVELS[type] ?? "info", message),
    );
    await client.start();
    return client;
  }
}

const textOf = (uri: vscode.Uri) => vscode.workspace.fs.readFile(uri).then(decode, () => undefined);

export const activeScope = (): Scope => ({ uri: vscode.window.activeTextEditor?.document.uri.toString() });
