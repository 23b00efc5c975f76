// An extension through which tests run code inside an editor window that stays open.
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import * as vscode from "vscode";

const { commands, languages, window, workspace } = vscode;

const CLOSE_EVERYTHING = [
  "workbench.action.closeQuickOpen",
  "workbench.action.closeAllGroups",
  "workbench.action.closePanel",
  "notifications.clearAll",
  "workbench.view.explorer",
];

const actions = {
  /** Undoes what the last test did in the window. */
  async clear() {
    // A document that an edit has just changed may have no tab yet.
    for (const document of workspace.textDocuments.filter(({ isDirty }) => isDirty))
      await window.showTextDocument(document);
    for (const command of CLOSE_EVERYTHING) await commands.executeCommand(command);
    // The editor keeps a closed document for minutes, unless its language changes.
    for (const document of workspace.textDocuments.filter(({ uri }) => ["file", "untitled"].includes(uri.scheme)))
      await languages.setTextDocumentLanguage(document, "plaintext").then(undefined, () => {});
  },

  /** Makes `settings` the workspace's only settings. */
  async configure(settings) {
    const file = vscode.Uri.joinPath(workspace.workspaceFolders[0].uri, ".vscode/settings.json");
    const old = await workspace.fs.readFile(file).then(
      (bytes) => JSON.parse(Buffer.from(bytes).toString()),
      () => ({}),
    );
    for (const key of Object.keys({ ...old, ...settings }))
      await workspace.getConfiguration().update(key, settings[key], vscode.ConfigurationTarget.Workspace);
  },

  restart: () => commands.executeCommand("kroAnalyzer.restart"),

  open: (path) => window.showTextDocument(vscode.Uri.file(path), { preview: false }),

  run({ suite, folder, given }) {
    process.env.KRO_TEST_FOLDER = folder;
    return require(suite).run(given);
  },
};

export function activate({ extensionPath }) {
  createServer(async (request, response) => {
    try {
      await actions[request.url.slice(1)]((await json(request)).argument);
      response.end();
    } catch (error) {
      response.writeHead(500).end(String(error.stack ?? error));
    }
  }).listen(join(extensionPath, "socket"));
}
