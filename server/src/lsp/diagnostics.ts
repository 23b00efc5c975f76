import { setImmediate as nextTurn } from "node:timers/promises";
import { type Diagnostic, DiagnosticSeverity, MessageType, ShowMessageNotification } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import {
  ClosedFiles,
  CONFIGURATION_FILE,
  emptyAt,
  type Finding,
  INTERNAL_ERROR,
  isConfigurationFile,
  LineIndex,
} from "../api";
import { SOURCE, toDiagnostic, toLocation } from "./convert";
import { progressOf } from "./progress";
import { asPlainNotice, STATUS_CHANGED } from "./protocol";
import type { Session } from "./session";

/** Milliseconds of quiet before the edited document is checked in full, and the others are checked again. */
const OTHERS_DELAY = 250;
/** Fewer closed files are checked too soon for progress to be worth showing. */
const FEWEST_SHOWN = 20;

/** Publishes an edited document's findings at once, those of the other open documents soon after, and then the rest. */
export function registerDiagnostics(session: Session, ready: Promise<void>, watchDisk: () => Promise<void>): void {
  const { connection, documents } = session;
  const queue = new Set<string>();
  /** By path. A closed file is here only while it has findings. */
  const published = new Map<string, { readonly uri: string; readonly state: string }>();
  const brokenConfigurations = new Set<string>();
  let draining = false;
  let others: NodeJS.Timeout | undefined;

  const closedFiles = new ClosedFiles(session.workspace, {
    folders: () =>
      session.folders.filter((folder) => {
        const { enable, openFilesOnly } = session.settingsFor(folder);
        return enable && !openFilesOnly;
      }),
    prepare: watchDisk,
    publish(path, findings, checked) {
      const uri = published.get(path)?.uri ?? session.uriOf(path);
      send(path, uri, undefined, checked ? diagnosticsOf(session, uri, findings) : []);
    },
    progress: progressOf(connection, "kro: checking the workspace", FEWEST_SHOWN),
  });

  /** A closed file has no `version`. */
  function send(path: string, uri: string, version: number | undefined, diagnostics: Diagnostic[]): void {
    const last = published.get(path);
    const state =
      version === undefined && diagnostics.length === 0 ? undefined : JSON.stringify([version, diagnostics]);
    // An editor may escape a path otherwise than we do.
    if (last && last.uri !== uri) void connection.sendDiagnostics({ uri: last.uri, diagnostics: [] });
    if (last?.state !== state) void connection.sendDiagnostics({ uri, version, diagnostics });
    if (state === undefined) published.delete(path);
    else published.set(path, { uri, state });
  }

  /** One document a turn, so that a burst of edits is checked once and requests are not kept waiting. */
  async function drain(): Promise<void> {
    if (draining) return;
    draining = true;
    await ready;
    for (const uri of queue) {
      await nextTurn();
      queue.delete(uri);
      const document = documents.get(uri);
      if (document) publish(document);
    }
    draining = false;
  }

  function publish(document: TextDocument): void {
    const { uri, version } = document;
    const findings = isConfigurationFile(session.pathOf(uri)) ? [] : session.analysisOf(uri)?.findings;
    send(session.pathOf(uri), uri, version, diagnosticsOf(session, uri, findings ?? []));
    void connection.sendNotification(STATUS_CHANGED);
    const configuration = session.analysisOf(uri) && session.workspace.configuration(session.pathOf(uri));
    const [problem] = configuration?.problems ?? [];
    if (!configuration || !problem || session.workspace.documents.isOpen(configuration.path)) return;
    const notice = `${configuration.path} is ignored until it is mended: ${problem.message}`;
    if (!brokenConfigurations.has(notice))
      void connection.sendNotification(ShowMessageNotification.type, {
        type: MessageType.Warning,
        message: asPlainNotice(notice),
      });
    brokenConfigurations.add(notice);
  }

  function schedule(uris: readonly string[]): void {
    for (const uri of uris) queue.add(uri);
    void drain();
  }

  function scheduleAll(delay: number): void {
    clearTimeout(others);
    others = setTimeout(() => {
      session.paused();
      schedule(documents.keys());
    }, delay);
  }

  documents.onDidChangeContent(({ document }) => {
    session.documentChanged(document.uri, document.getText());
    schedule([document.uri]);
    closedFiles.typed();
    scheduleAll(OTHERS_DELAY);
  });
  documents.onDidClose(({ document: { uri } }) => {
    const path = session.pathOf(uri);
    const last = published.get(path);
    // If it is opened again, its versions start afresh.
    if (last) published.set(path, { uri, state: "closed" });
    // The findings of a workspace's file stay until it has been checked as it is on disk.
    if (!uri.startsWith("file:") || !closedFiles.covers(path)) send(path, uri, undefined, []);
    session.documentChanged(uri, undefined);
    closedFiles.filesChanged();
    scheduleAll(OTHERS_DELAY);
  });
  session.onInvalidated((extent) => {
    scheduleAll(0);
    if (extent === "all") closedFiles.recheckAll();
    else closedFiles.filesChanged();
  });
}

function diagnosticsOf(session: Session, uri: string, findings: readonly Finding[]): Diagnostic[] {
  const path = session.pathOf(uri);
  if (isConfigurationFile(path)) {
    const configuration = session.workspace.configuration(path);
    const unread = { range: emptyAt(0), message: `This file is not read, because ${CONFIGURATION_FILE} is beside it.` };
    return (configuration?.shadowed === path ? [unread] : (configuration?.problems ?? [])).map(
      ({ range, message }) => ({
        range: toLocation(session, uri, { range }).range,
        severity: DiagnosticSeverity.Error,
        source: SOURCE,
        message,
      }),
    );
  }
  for (const { rule, message } of findings) if (rule === INTERNAL_ERROR) session.connection.console.error(message);
  if (findings.length === 0) return [];
  const lines = session.documents.get(uri) ?? new LineIndex(session.workspace.documents.text(path) ?? "");
  return findings.map((finding) => toDiagnostic(session, uri, finding, lines));
}
