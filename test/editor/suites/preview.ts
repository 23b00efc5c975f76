import assert from "node:assert/strict";
import * as vscode from "vscode";
import { diagnostics, eventually, open, replaceText } from "./support";

export async function run() {
  const instance = await open("orders.yaml");
  const rgd = await open("database.yaml");
  await vscode.commands.executeCommand("kroAnalyzer.previewInstance");
  const editor = () => vscode.window.visibleTextEditors.find(({ document }) => document.uri.scheme === "kro-preview");
  await eventually(() => editor()?.viewColumn, vscode.ViewColumn.Two);
  const { document } = editor();
  const shows = (pattern) => eventually(() => pattern.test(document.getText()), true);
  await shows(/<postgres.status.host>.*instances: 1/s);
  assert.equal(document.languageId, "yaml");
  assert.equal(vscode.window.activeTextEditor.document, rgd);

  await replaceText(instance, "metadata:", "spec: { size: large }\nmetadata:");
  await shows(/instances: 3/);
  await replaceText(rgd, "? 3", "? five");
  await shows(/`five`.*Out of date.*instances: 3/s);
  await replaceText(rgd, "five", "5");
  await shows(/^# Do not apply.*instances: 5/s);
  assert.deepEqual(diagnostics(document), []);
}
