import * as vscode from "vscode";
import type { Answer } from "../../server/src/lsp/terraform-protocol";
import { type CaseReport, LIST_CASES, type ListedCase, RUN_CASES } from "../../server/src/lsp/test-protocol";
import type { Server } from "./server";

const { languages, tests, workspace, Location, Range, TestMessage, TestRunProfileKind } = vscode;

const PATTERN = "**/*.kro-test.{yaml,yml}";

/** Milliseconds of quiet before an edited file's cases are listed again. */
const DELAY = 300;

const itemsOf = (collection: vscode.TestItemCollection): vscode.TestItem[] => [...collection].map(([, item]) => item);

const lineAt = (line: number): vscode.Range => new Range(line, 0, line, 0);

export function registerTestExplorer(context: vscode.ExtensionContext, server: Server): void {
  let controller: vscode.TestController | undefined;
  const timers = new Map<string, NodeJS.Timeout>();

  /** Made for the first case file, so that other projects get no Testing view. */
  function createController(): vscode.TestController {
    const created = tests.createTestController("kroAnalyzer", "kro");
    created.refreshHandler = discover;
    created.createRunProfile("Run", TestRunProfileKind.Run, (request, token) => run(created, request, token), true);
    context.subscriptions.push(created);
    return created;
  }

  async function discover(): Promise<void> {
    const uris = await workspace.findFiles(PATTERN, "**/node_modules/**");
    const found = new Set(uris.map(String));
    for (const [id] of [...(controller?.items ?? [])]) if (!found.has(id)) controller?.items.delete(id);
    await Promise.all(uris.map(list));
  }

  async function list(uri: vscode.Uri): Promise<void> {
    controller ??= createController();
    const owner = controller;
    const file = owner.items.get(String(uri)) ?? owner.createTestItem(String(uri), workspace.asRelativePath(uri), uri);
    owner.items.add(file);
    const answer = await ask<{ cases: ListedCase[] }>(LIST_CASES, { uri: file.id });
    // A file that is half typed keeps the cases that it had.
    file.error = "refusal" in answer ? new vscode.MarkdownString().appendText(answer.refusal) : undefined;
    if ("refusal" in answer) return;
    file.children.replace(
      answer.cases.map(({ name, line }) => {
        const id = encodeURIComponent(name);
        const item = file.children.get(id) ?? owner.createTestItem(id, name, uri);
        item.range = lineAt(line);
        return item;
      }),
    );
  }

  const ask = <Result>(method: string, params: object): Promise<Answer<Result>> =>
    server.request<Answer<Result>>(method, params).catch((error: unknown) => ({ refusal: String(error) }));

  function listSoon(uri: vscode.Uri): void {
    if (uri.path.includes("/node_modules/")) return;
    clearTimeout(timers.get(String(uri)));
    timers.set(
      String(uri),
      setTimeout(() => void list(uri), DELAY),
    );
  }

  function forget(deleted: vscode.Uri): void {
    for (const [id] of [...(controller?.items ?? [])])
      if (`${id}/`.startsWith(`${deleted}/`)) controller?.items.delete(id);
  }

  async function run(owner: vscode.TestController, request: vscode.TestRunRequest, token: vscode.CancellationToken) {
    const testRun = owner.createTestRun(request);
    const covers = (chosen: readonly vscode.TestItem[], item: vscode.TestItem) =>
      chosen.some((each) => each === item || each === item.parent);
    const wanted = (item: vscode.TestItem) =>
      (!request.include || covers(request.include, item)) && !covers(request.exclude ?? [], item);
    for (const file of itemsOf(owner.items)) {
      const { uri, children } = file;
      if (token.isCancellationRequested || !uri || ![file, ...itemsOf(children)].some(wanted)) continue;
      await list(uri);
      const cases = itemsOf(children).filter(wanted);
      for (const item of cases) testRun.started(item);
      const answer = await ask<{ results: CaseReport[] }>(RUN_CASES, {
        uri: file.id,
        names: cases.map(({ label }) => label),
      });
      if ("refusal" in answer) {
        for (const item of cases.length > 0 ? cases : [file]) testRun.errored(item, new TestMessage(answer.refusal));
        continue;
      }
      for (const { name, failures } of answer.results) {
        const item = children.get(encodeURIComponent(name));
        const messages = failures.map(({ message, line }) =>
          Object.assign(new TestMessage(message), { location: new Location(uri, lineAt(line)) }),
        );
        if (item && messages.length > 0) testRun.failed(item, messages);
        else if (item) testRun.passed(item);
      }
    }
    testRun.end();
  }

  const files = workspace.createFileSystemWatcher(PATTERN, false, false, true);
  // Deleting or moving a folder gives one event, for the folder.
  const deletions = workspace.createFileSystemWatcher("**/*", true, true, false);
  const consider = (document: vscode.TextDocument) =>
    languages.match({ scheme: "file", pattern: PATTERN }, document) > 0 && listSoon(document.uri);
  context.subscriptions.push(
    files,
    deletions,
    files.onDidCreate(listSoon),
    files.onDidChange(listSoon),
    deletions.onDidDelete(forget),
    workspace.onDidOpenTextDocument(consider),
    workspace.onDidChangeTextDocument(({ document }) => consider(document)),
    workspace.onDidChangeWorkspaceFolders(discover),
  );
  void discover();
}
