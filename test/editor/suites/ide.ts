import assert from "node:assert/strict";
import * as vscode from "vscode";
import { ask, eventually, open, squiggles } from "./support";

const fieldsAfter = async (document, text) =>
  (await ask("CompletionItem", document, text)).items
    .filter(({ kind }) => kind === vscode.CompletionItemKind.Field)
    .map(({ label }) => label);

export async function run() {
  const plain = await open("plain.yaml");
  const document = await open("shop.yaml");
  await eventually(() => fieldsAfter(document, "${schema.spec."), ["image", "admin", "zones"]);
  assert.deepEqual(await fieldsAfter(plain, "${b."), []);

  const small = await open("switch.yaml");
  const offered = async (text, wanted) =>
    (await ask("CompletionItem", small, text)).items.find(({ label }) => label === wanted)?.insertText;
  await eventually(() => offered('state: "', "on"), "on");
  assert.match((await offered("- res", "resource")).value, /^id: \$\{1:name2\}/);
  await open("shop.yaml");

  const [hover] = await ask("Hover", document, "${webSecret");
  assert.match(hover.contents[0].value, /`webSecret: Secret`.*Depends on `account`/s);

  const before = document.getText();
  await assert.rejects(ask("DocumentRename", document, "id: account", "quota"), /already a resource/);
  assert.ok(await vscode.workspace.applyEdit(await ask("DocumentRename", document, "id: account", "robot")));
  assert.equal(document.getText(), before.replace(/(?<=id: |\$\{)account/g, "robot"));

  await vscode.commands.executeCommand("kroAnalyzer.showGraph");
  await eventually(() => vscode.window.tabGroups.all[1]?.activeTab?.label, "Graph of shop.yaml");

  await vscode.commands.executeCommand("kroAnalyzer.newRgd");
  const created = vscode.window.activeTextEditor.document;
  assert.match(created.getText(), /^ {10}greeting: \$\{schema\.spec\.greeting\}$/m);
  await eventually(() => fieldsAfter(created, "${schema.spec."), ["greeting"]);
  assert.deepEqual(squiggles(created), []);
}
