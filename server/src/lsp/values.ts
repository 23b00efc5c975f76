import * as lsp from "vscode-languageserver/node";
import { editor } from "../api";
import { asTitle, fromRange, toRange } from "./convert";
import { openFile } from "./ide-files";
import { liveLenses } from "./live-lens";
import type { PreviewChoice } from "./preview-protocol";
import { choicesFor } from "./preview-requests";
import { asPlainNotice, type Scope, STATUS_CHANGED } from "./protocol";
import type { Session } from "./session";
import { CHOOSE_INSTANCE_COMMAND, SHOW_VALUES_COMMAND, SKIPPED } from "./values-protocol";

/** Milliseconds of quiet before the editor is told to ask again. */
const DELAY = 150;

/** Gives a way to ask for a document's values. Nothing is evaluated until an instance has been chosen for it. */
export function registerValues(session: Session, client: () => lsp.InitializeParams | undefined) {
  const { connection, documents } = session;
  /** Both are by the RGD's URI. */
  const choices = new Map<string, editor.Choice>();
  const results = new Map<string, editor.Chosen>();
  let timer: NodeJS.Timeout | undefined;

  function valuesOf(uri: string): editor.Chosen | undefined {
    const choice = choices.get(uri);
    const analysis = choice && !results.has(uri) && session.analysisOf(uri);
    if (analysis) results.set(uri, editor.valuesFor(session.workspace, analysis, choice));
    return results.get(uri);
  }

  const unheard = (error: unknown) => connection.console.warn(`The editor did not refresh: ${error}`);
  const liveLensesOf = liveLenses(session, refreshLenses);

  function refreshLenses(): void {
    if (client()?.capabilities.workspace?.codeLens?.refreshSupport)
      connection.sendRequest(lsp.CodeLensRefreshRequest.type).catch(unheard);
  }

  function refresh(): void {
    if (client()?.capabilities.workspace?.inlayHint?.refreshSupport)
      connection.sendRequest(lsp.InlayHintRefreshRequest.type).catch(unheard);
    refreshLenses();
    void connection.sendNotification(STATUS_CHANGED);
  }

  function changed(): void {
    results.clear();
    clearTimeout(timer);
    if (choices.size > 0) timer = setTimeout(refresh, DELAY);
  }

  documents.onDidChangeContent(changed);
  documents.onDidClose(changed);
  session.onInvalidated(changed);

  /** `null` is the choice of none, and `undefined` no answer. */
  async function ask(uri: string): Promise<PreviewChoice | null | undefined> {
    const offered = (await choicesFor(session, uri)).choices;
    const actions = offered.map(({ name, file }, at) => ({ title: asTitle(`${at + 1}. ${name} (${file})`) }));
    const none = choices.has(uri) ? [{ title: "None" }] : [];
    const question = offered.length > 0 ? "Show values for:" : "The workspace has no instance of this RGD.";
    const answer = await connection.window.showInformationMessage(asPlainNotice(question), ...actions, ...none);
    return answer && (offered[actions.findIndex(({ title }) => title === answer.title)] ?? null);
  }

  session.commands.set(SHOW_VALUES_COMMAND, async (uri?: string, given?: PreviewChoice | null) => {
    const choice = uri && given === undefined ? await ask(uri) : given;
    if (!uri || choice === undefined) return;
    if (choice) {
      const { source, index } = choice.subject;
      choices.set(uri, { name: choice.name, path: session.pathOf(source), index });
    } else choices.delete(uri);
    results.delete(uri);
    refresh();
  });

  connection.onCodeLens(({ textDocument: { uri } }) => {
    const open = openFile(session, uri);
    if (!open) return null;
    const command = session.clientCommands.includes(CHOOSE_INSTANCE_COMMAND)
      ? CHOOSE_INSTANCE_COMMAND
      : SHOW_VALUES_COMMAND;
    const { name, values, problem } = valuesOf(uri) ?? {};
    const lenses = open.file.manifests.models.map(({ source: { node }, spec }): lsp.CodeLens => {
      const offer = spec ? "Show values for an instance" : "Show values";
      const shown = values?.graph.source.node.start === node.start ? `Values for ${name}` : offer;
      const title = asTitle(problem ? `No values for ${name}: ${problem}` : shown);
      return {
        range: toRange(open.document, { start: node.start, end: node.start }),
        command: { title, command, arguments: [uri] },
      };
    });
    return [...lenses, ...liveLensesOf(uri)];
  });

  connection.languages.inlayHint.on(({ textDocument: { uri }, range }) => {
    const [values, document] = [valuesOf(uri)?.values, documents.get(uri)];
    if (!values || !document) return null;
    return editor.valueHints(values, fromRange(document, range)).map(({ offset, text, markdown }) => ({
      position: document.positionAt(offset),
      label: text,
      tooltip: { kind: lsp.MarkupKind.Markdown, value: markdown },
      paddingLeft: true,
    }));
  });

  connection.onRequest(SKIPPED, ({ uri = "" }: Scope): lsp.Range[] => {
    const [values, document] = [valuesOf(uri)?.values, documents.get(uri)];
    return values && document ? editor.skippedRanges(values).map((range) => toRange(document, range)) : [];
  });

  return valuesOf;
}
