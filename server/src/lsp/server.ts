import {
  type ClientCapabilities,
  CodeActionKind,
  createConnection,
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  type InitializeParams,
  ProposedFeatures,
  TextDocumentSyncKind,
  WatchKind,
} from "vscode-languageserver/node";
import { DiskWatch, tuneEngine, version } from "../api";
import { registerClusterRequests } from "./cluster-requests";
import { FIX_ALL, registerCodeActions } from "./code-actions";
import { registerDiagnostics } from "./diagnostics";
import { registerGenerateRequests } from "./generate-requests";
import { IDE_CAPABILITIES, registerIde } from "./ide";
import { registerLiveRequests } from "./live-requests";
import { registerPlanRequests } from "./plan-requests";
import { registerPreviewRequests } from "./preview-requests";
import { progressOf } from "./progress";
import { type InitializationOptions, TRUST_GRANTED } from "./protocol";
import { Session } from "./session";
import { SECTION } from "./settings";
import { registerTerraformRequests } from "./terraform-requests";
import { registerTestRequests } from "./test-requests";

const WATCHERS = [
  { globPattern: "**/*.{yaml,yml,json,ts,mts,cts,tsx,js,mjs,cjs}" },
  { globPattern: "**/{.gitignore,Kustomization}" },
  // Deleting or moving a folder gives one event, for the folder.
  { globPattern: "**/*", kind: WatchKind.Create | WatchKind.Delete },
];

/** Runs the language server on standard input and output. */
export function serve(): void {
  tuneEngine("memory");
  const connection = createConnection(ProposedFeatures.all, process.stdin, process.stdout);
  const session = new Session(connection);
  let client: ClientCapabilities["workspace"];
  let editor: InitializeParams | undefined;
  const loadSettings = (pushed?: unknown) => session.loadSettings(client?.configuration ?? false, pushed);

  connection.onInitialize((params) => {
    const { capabilities, workspaceFolders, rootUri, initializationOptions } = params;
    editor = params;
    client = capabilities.workspace;
    const uris = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    session.folders = uris.filter((uri) => uri.startsWith("file:")).map((uri) => session.pathOf(uri));
    const options: InitializationOptions = initializationOptions ?? {};
    session.trusted = options.trusted ?? true;
    session.clientCommands = options.commands ?? [];
    return {
      serverInfo: { name: "kro-analyzer", version },
      capabilities: {
        ...IDE_CAPABILITIES,
        textDocumentSync: TextDocumentSyncKind.Incremental,
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix, FIX_ALL] },
        executeCommandProvider: { commands: [...session.commands.keys()] },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });

  function watch(): void {
    if (client?.didChangeConfiguration?.dynamicRegistration) {
      void connection.client.register(DidChangeConfigurationNotification.type, { section: SECTION });
    }
    if (client?.didChangeWatchedFiles?.dynamicRegistration) {
      void connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: WATCHERS });
    }
    if (!client?.workspaceFolders) return;
    connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
      const [gained, lost] = [added, removed].map((folders) => folders.map(({ uri }) => session.pathOf(uri)));
      session.folders = [...session.folders.filter((folder) => !lost?.includes(folder)), ...(gained ?? [])];
      void loadSettings();
    });
  }

  const ready = new Promise<void>((resolve) => {
    connection.onInitialized(() => {
      watch();
      loadSettings().then(resolve, resolve);
    });
  });
  connection.onDidChangeConfiguration(({ settings }) => loadSettings(settings?.[SECTION]));
  connection.onDidChangeWatchedFiles(({ changes }) =>
    session.changedOnDisk(changes.map(({ uri }) => session.pathOf(uri))),
  );
  const disk = new DiskWatch(session.workspace, (path) => session.changedOnDisk([path]));
  async function watchDisk(): Promise<void> {
    if (client?.didChangeWatchedFiles?.dynamicRegistration) return;
    await disk.follow(session.folders.filter((folder) => session.settingsFor(folder).enable));
  }
  connection.onExecuteCommand(({ command, arguments: args = [] }) => session.commands.get(command)?.(...args));
  connection.onNotification(TRUST_GRANTED, () => {
    session.trusted = true;
    void loadSettings();
  });
  process.once("exit", () => session.dispose());

  registerDiagnostics(session, ready, watchDisk);
  session.workspace.catalogs.queue.onProgress = progressOf(connection, "kro: downloading schemas");
  registerCodeActions(session);
  registerIde(session, () => editor);
  registerPreviewRequests(session);
  registerGenerateRequests(session);
  registerPlanRequests(session);
  registerClusterRequests(session);
  registerLiveRequests(session);
  registerTerraformRequests(session);
  registerTestRequests(session, ready);
  session.documents.listen(connection);
  connection.listen();
}
