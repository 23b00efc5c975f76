import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import * as vscode from "vscode";

/** Opens one of the test's files. */
export async function open(name) {
  const uri = vscode.Uri.joinPath(vscode.Uri.file(process.env.KRO_TEST_FOLDER), name);
  return (await vscode.window.showTextDocument(uri, { preview: false })).document;
}

/** Waits until `read` gives `expected`, and fails with the last difference if it never does. */
export async function eventually(read, expected) {
  for (let tries = 0; tries < 600 && !isDeepStrictEqual(await read(), expected); tries++) await sleep(100);
  assert.deepEqual(await read(), expected);
}

export const diagnostics = (document) =>
  vscode.languages.getDiagnostics(document.uri).filter(({ source }) => source === "kro-analyzer");

/** Each squiggle as its rule and the text that it underlines. */
export const squiggles = (document) =>
  diagnostics(document).map(({ code, range }) => [code?.value, document.getText(range)]);

export async function applyFix(document, range, title) {
  const actions = await vscode.commands.executeCommand("vscode.executeCodeActionProvider", document.uri, range);
  const action = actions.find((each) => each.title === title);
  assert.ok(action, `no "${title}" among ${actions.map((each) => each.title).join("; ")}`);
  assert.ok(await vscode.workspace.applyEdit(action.edit));
}

export async function replaceText(document, before, after) {
  const start = document.getText().indexOf(before);
  assert.ok(start >= 0, `no ${before} in the document`);
  const edit = new vscode.WorkspaceEdit();
  edit.replace(
    document.uri,
    new vscode.Range(document.positionAt(start), document.positionAt(start + before.length)),
    after,
  );
  assert.ok(await vscode.workspace.applyEdit(edit));
}

/** Asks the providers of a feature about the place just after `text`. */
export const ask = (feature, document, text, ...rest) =>
  vscode.commands.executeCommand(
    `vscode.execute${feature}Provider`,
    document.uri,
    document.positionAt(document.getText().indexOf(text) + text.length),
    ...rest,
  );
