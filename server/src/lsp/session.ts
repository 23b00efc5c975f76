import { dirname, join, resolve } from "node:path";
import { type Connection, type LSPAny, TextDocuments } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import type { ClusterConnection, FileAnalysis, Finding, LiveState, Options } from "../api";
import {
  analyze,
  analyzeWhileTyping,
  Clusters,
  CONFIGURATION_FILE,
  isScript,
  isWithin,
  kindsIn,
  nodeHost,
  resolveCatalog,
  tuneEngine,
  Workspace,
} from "../api";
import type { Scope } from "./protocol";
import { readSettings, SECTION, type Settings } from "./settings";

/** Milliseconds without an edit before catalogues are asked. */
const DOWNLOAD_DELAY = 400;

/** Whether a change concerns every file, or only the open ones and those that the workspace can trace it to. */
type Extent = "all" | "traced";

/** One editor's state, which every feature of the server shares. */
export class Session {
  readonly documents = new TextDocuments(TextDocument);
  readonly host = nodeHost((message) => this.connection.console.warn(message));
  readonly workspace = new Workspace(this.host, (path) => this.optionsFor(path));
  trusted = true;
  /** The commands of our own client, which a code action may name. */
  clientCommands: readonly string[] = [];
  /** The server's own commands, by id. */
  readonly commands = new Map<string, (...args: LSPAny[]) => unknown>();
  /** By URI: what the last inspection of an instance found. It lasts until the document is edited or its cluster changes. */
  readonly liveFindings = new Map<string, { destination: string | undefined; findings: readonly Finding[] }>();
  /** What the lenses show of each RGD in a cluster. */
  readonly liveStates = new Map<string, { state: LiveState | undefined; fresh: boolean }>();
  /** The workspace folders' paths. */
  folders: string[] = [];
  /** By folder, and under `""` the user's own. */
  private settings = new Map<string, Settings>();
  private clusterAccess: { readonly clusters: Clusters; readonly kubeconfig: string } | undefined;
  private readonly analyses = new Map<string, FileAnalysis | undefined>();
  /** The document that was edited since the last pause, with its latest analysis. */
  private typing: { readonly uri: string; earlier?: FileAnalysis } | undefined;
  private readonly listeners: ((extent: Extent) => void)[] = [];
  private readonly untitled = new Map<string, string>();

  constructor(readonly connection: Connection) {}

  /** A buffer that is no file gets a path in the first folder, so that it sees that folder's kinds and settings. */
  pathOf(uri: string): string {
    const parsed = URI.parse(uri);
    if (parsed.scheme === "file") return parsed.fsPath;
    const extension = this.documents.get(uri)?.languageId.startsWith("typescript") ? "ts" : "yaml";
    const path =
      this.untitled.get(uri) ??
      join(this.folders[0] ?? this.host.cacheDirectory, `<${encodeURIComponent(uri)}>.${extension}`);
    this.untitled.set(uri, path);
    return path;
  }

  /** The file that a request is about. Without a document, any file of the first folder will do. */
  pathIn({ uri }: Scope): string {
    return uri ? this.pathOf(uri) : join(this.folders[0] ?? this.host.cacheDirectory, CONFIGURATION_FILE);
  }

  uriOf(path: string): string {
    const open = this.documents.keys().find((uri) => this.pathOf(uri) === path);
    return open ?? URI.file(path).toString();
  }

  folderOf(path: string): string | undefined {
    return this.folders.filter((folder) => isWithin(folder, path)).sort((a, b) => b.length - a.length)[0];
  }

  settingsFor(path: string): Settings {
    return this.settings.get(this.folderOf(path) ?? "") ?? this.settings.get("") ?? readSettings(undefined);
  }

  /** `pushed` is for editors that send their settings and cannot be asked for them. */
  async loadSettings(canAsk: boolean, pushed?: unknown): Promise<void> {
    const scopes = ["", ...this.folders];
    const items = scopes.map((scope) => ({
      section: SECTION,
      scopeUri: scope ? URI.file(scope).toString() : undefined,
    }));
    const sections: unknown[] = canAsk
      ? await this.connection.workspace.getConfiguration(items)
      : scopes.map(() => pushed);
    this.settings = new Map(scopes.map((scope, index) => [scope, readSettings(sections[index])]));
    this.invalidate();
  }

  /** Nothing in an untrusted workspace, or before the settings have said whether a cluster may be asked. */
  get clusters(): Clusters | undefined {
    // The user's own settings only: a kubeconfig runs programs, so a folder must never choose it.
    const kubeconfig = this.settings.get("")?.cluster.kubeconfig;
    if (!this.trusted || kubeconfig === undefined) return undefined;
    if (this.clusterAccess?.kubeconfig !== kubeconfig) {
      this.dispose();
      const onChange = () => this.invalidate();
      const clusters = new Clusters(this.host, { kubeconfig: kubeconfig || undefined, onChange });
      clusters.watch();
      this.clusterAccess = { clusters, kubeconfig };
    }
    return this.clusterAccess.clusters;
  }

  clusterFor(path: string): ClusterConnection | undefined {
    const { enabled, context } = this.settingsFor(path).cluster;
    return enabled ? this.clusters?.connection(context) : undefined;
  }

  /** Tells the cluster that a document is checked against from any other. */
  destinationOf(uri: string): string | undefined {
    const { enabled, context } = this.settingsFor(this.pathOf(uri)).cluster;
    return enabled ? this.clusters?.destination(context) : undefined;
  }

  private optionsFor(path: string): Options {
    const folder = this.folderOf(path);
    const { kroVersion, featureGates, crds, catalogs, offline } = this.settingsFor(path);
    return {
      // A file outside every folder sees only itself: its neighbours may be a whole home directory.
      root: folder ?? path,
      kroVersion: kroVersion || undefined,
      featureGates: featureGates.length > 0 ? featureGates : undefined,
      crds: crds.map((location) => resolve(folder ?? dirname(path), location)),
      catalogs: catalogs.map((location) => resolveCatalog(folder ?? dirname(path), location)),
      offline: offline || !this.trusted || this.settings.size === 0,
      cluster: this.clusterFor(path),
    };
  }

  /** The current analysis of an open document, made at most once for each change. It never waits. */
  analysisOf(uri: string): FileAnalysis | undefined {
    if (this.analyses.has(uri)) return this.analyses.get(uri);
    const path = this.pathOf(uri);
    if (!this.documents.get(uri) || !this.settingsFor(path).enable) return undefined;
    const typing = this.typing?.uri === uri ? this.typing : undefined;
    const { result, pending, download } = typing?.earlier
      ? analyzeWhileTyping(this.workspace, typing.earlier)
      : analyze(this.workspace, path);
    // What waits for a load is checked again in full when that arrives.
    if (typing) typing.earlier = pending ? undefined : result;
    // Beside the TypeScript compiler, a larger heap hardly shows.
    if (result && isScript(path)) tuneEngine("time");
    void pending?.then(() => this.invalidate("traced"));
    // Until the workspace has been searched, a kind that seems to be missing may yet be found in it.
    const findings = result?.findings.filter(({ rule }) => !pending || !rule.startsWith("capability/")) ?? [];
    const analysis = result && { ...result, findings: [...findings, ...(this.liveFindings.get(uri)?.findings ?? [])] };
    this.analyses.set(uri, analysis);
    const asked = result && this.workspace.askCluster(path, kindsIn(result));
    if (download) void asked?.then(() => this.downloadOnceQuiet(download, () => this.analyses.get(uri) === analysis));
    return analysis;
  }

  /** Typing has stopped, or fixes are wanted, so the next analysis is a complete one. */
  paused(): void {
    if (this.typing && this.analyses.get(this.typing.uri)?.provisional) this.analyses.delete(this.typing.uri);
    this.typing = undefined;
  }

  /** A kind that is still being typed is not worth a request. */
  private downloadOnceQuiet(download: () => Promise<unknown>, isCurrent: () => boolean): void {
    setTimeout(() => isCurrent() && void download().then(() => this.invalidate("traced")), DOWNLOAD_DELAY).unref();
  }

  /** A document's text changed, or it was closed. Any open document may have read it. */
  documentChanged(uri: string, text: string | undefined): void {
    this.workspace.setText(this.pathOf(uri), text);
    this.analyses.clear();
    this.liveFindings.delete(uri);
    if (text === undefined) this.untitled.delete(uri);
    if (text === undefined) this.typing = undefined;
    else if (this.typing?.uri !== uri) this.typing = { uri };
  }

  changedOnDisk(paths: readonly string[]): void {
    for (const path of paths) this.workspace.changedOnDisk(path);
    this.invalidate("traced");
  }

  /** Something that any analysis may depend on has changed. */
  invalidate(extent: Extent = "all"): void {
    for (const [uri, { destination }] of this.liveFindings)
      if (destination !== this.destinationOf(uri)) this.liveFindings.delete(uri);
    this.workspace.optionsChanged();
    this.analyses.clear();
    this.typing = undefined;
    for (const listener of this.listeners) listener(extent);
  }

  onInvalidated(listener: (extent: Extent) => void): void {
    this.listeners.push(listener);
  }

  dispose(): void {
    this.clusterAccess?.clusters.dispose();
  }
}
