import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished } from "vitest";
import {
  createMessageConnection,
  StreamMessageReader,
  StreamMessageWriter,
  WorkDoneProgress,
} from "vscode-languageserver/node";
import { CLI } from "../support/cli";
import { folder, isolated } from "../support/files";

export const eventually = (read) => expect.poll(read, { timeout: 30_000, interval: 20 });

/**
 * Starts the built server as another editor would, on a folder holding `files`. `settings` gives the `kroAnalyzer`
 * section for a folder's URI, and `folders` names subfolders to open in place of the whole. Without `watches`,
 * the editor says that it cannot watch files.
 */
export async function startServer(
  files = {},
  { env = {}, settings = (_uri) => ({}), folders = [""], trusted = true, workspace = {}, watches = true } = {},
) {
  const root = folder(files);
  const uriOf = (name) => (name.includes(":") ? name : pathToFileURL(join(root, name)).href);
  const child = spawn(process.execPath, [CLI, "lsp", "--stdio"], {
    env: isolated(env),
    stdio: ["pipe", "pipe", "inherit"],
  });
  const connection = createMessageConnection(
    new StreamMessageReader(child.stdout),
    new StreamMessageWriter(child.stdin),
  );
  onTestFinished(() => {
    connection.dispose();
    child.kill();
  });
  const published = new Map();
  const versions = new Map();
  /** Every notification from the server, in order. */
  const heard = [];
  connection.onNotification((method, params) => {
    heard.push({ method, params });
    if (method === "textDocument/publishDiagnostics") published.set(params.uri, params);
  });
  connection.onRequest("workspace/configuration", ({ items }) => items.map(({ scopeUri }) => settings(scopeUri)));
  connection.onRequest("client/registerCapability", () => null);
  connection.onRequest("window/workDoneProgress/create", ({ token }) => {
    connection.onProgress(WorkDoneProgress.type, token, (params) => heard.push({ method: "$/progress", params }));
    return null;
  });
  // A server that dies fails its pending requests at once.
  connection.onClose(() => connection.dispose());
  connection.listen();
  const { capabilities } = await connection.sendRequest("initialize", {
    processId: process.pid,
    rootUri: null,
    workspaceFolders: folders.map((name) => ({ name, uri: uriOf(name) })),
    capabilities: {
      workspace: { didChangeWatchedFiles: { dynamicRegistration: watches }, ...workspace, configuration: true },
      window: { workDoneProgress: true },
      textDocument: { completion: { completionItem: { snippetSupport: true } } },
    },
    initializationOptions: { trusted },
  });
  await connection.sendNotification("initialized", {});

  /** The diagnostics of the document's current text, or nothing until they have come. */
  const diagnostics = (name) => {
    const latest = published.get(uriOf(name));
    return latest?.version === versions.get(name) ? latest?.diagnostics : undefined;
  };
  return {
    root,
    uriOf,
    capabilities,
    heard,
    answer: (method, reply) => connection.onRequest(method, reply),
    diagnostics,
    rules: (name) => diagnostics(name)?.map(({ code }) => code),
    request: (method, params) => connection.sendRequest(method, params),
    notify: (method, params) => connection.sendNotification(method, params),
    open(name, text = readFileSync(join(root, name), "utf8")) {
      versions.set(name, 1);
      const languageId = name.endsWith(".ts") ? "typescript" : "yaml";
      return connection.sendNotification("textDocument/didOpen", {
        textDocument: { uri: uriOf(name), languageId, version: 1, text },
      });
    },
    close(name) {
      versions.delete(name);
      return connection.sendNotification("textDocument/didClose", { textDocument: { uri: uriOf(name) } });
    },
    change(name, text) {
      versions.set(name, versions.get(name) + 1);
      const textDocument = { uri: uriOf(name), version: versions.get(name) };
      return connection.sendNotification("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    },
  };
}
