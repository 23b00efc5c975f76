import assert from "node:assert/strict";
import * as vscode from "vscode";
import { eventually, open, squiggles } from "./support";

const ask = (feature, document, text, ...rest) =>
  vscode.commands.executeCommand(
    `vscode.execute${feature}Provider`,
    document.uri,
    document.positionAt(document.getText().indexOf(text) + text.length),
    ...rest,
  );

const fieldsAfter = async (document, text) =>
  (await ask("CompletionItem", document, text)).items
    .filter(({ kind }) => kind === vscode.CompletionItemKind.Field)
    .map(({ label }) => label);

export async function run() {
  const plain = await open("plain.yaml");
  const document = await open("shop.yaml");
  await eventually(() => fieldsAfter(document, "${schema.spec."), ["image", "admin", "zones"]);
  assert.deepEqual(await fieldsAfter(plain, "${b."), []);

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
