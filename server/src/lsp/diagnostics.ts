import { setImmediate as nextTurn } from "node:timers/promises";
import { type Diagnostic, DiagnosticSeverity, MessageType, ShowMessageNotification } from "vscode-languageserver/node";
import type { TextDocument } from "vscode-languageserver-textdocument";
import { CONFIGURATION_FILE, emptyAt, INTERNAL_ERROR, isConfigurationFile } from "../api";
import { SOURCE, toDiagnostic, toRange } from "./convert";
import { asPlainNotice, STATUS_CHANGED } from "./protocol";
import type { Session } from "./session";

/** Milliseconds of quiet before the documents that were not edited are checked again. */
const OTHERS_DELAY = 250;

/** Publishes an edited document's findings at once, and those of the other open documents soon after. */
export function registerDiagnostics(session: Session, ready: Promise<void>): void {
  const { connection, documents } = session;
  const queue = new Set<string>();
  const published = new Map<string, string>();
  const brokenConfigurations = new Set<string>();
  let draining = false;
  let others: NodeJS.Timeout | undefined;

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
    const diagnostics = diagnosticsOf(session, document);
    const state = JSON.stringify([version, diagnostics]);
    if (published.get(uri) !== state) void connection.sendDiagnostics({ uri, version, diagnostics });
    published.set(uri, state);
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
    others = setTimeout(() => schedule(documents.keys()), delay);
  }

  documents.onDidChangeContent(({ document }) => {
    session.documentChanged(document.uri, document.getText());
    schedule([document.uri]);
    scheduleAll(OTHERS_DELAY);
  });
  documents.onDidClose(({ document: { uri } }) => {
    session.documentChanged(uri, undefined);
    published.delete(uri);
    void connection.sendDiagnostics({ uri, diagnostics: [] });
    scheduleAll(OTHERS_DELAY);
  });
  session.onInvalidated(() => scheduleAll(0));
}

function diagnosticsOf(session: Session, document: TextDocument): Diagnostic[] {
  const path = session.pathOf(document.uri);
  if (isConfigurationFile(path)) {
    const configuration = session.workspace.configuration(path);
    const unread = { range: emptyAt(0), message: `This file is not read, because ${CONFIGURATION_FILE} is beside it.` };
    return (configuration?.shadowed === path ? [unread] : (configuration?.problems ?? [])).map(
      ({ range, message }) => ({
        range: toRange(document, range),
        severity: DiagnosticSeverity.Error,
        source: SOURCE,
        message,
      }),
    );
  }
  const findings = session.analysisOf(document.uri)?.findings ?? [];
  for (const { rule, message } of findings) if (rule === INTERNAL_ERROR) session.connection.console.error(message);
  return findings.map((finding) => toDiagnostic(session, document.uri, finding));
}
