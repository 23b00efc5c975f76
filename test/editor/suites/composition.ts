import assert from "node:assert/strict";
import * as vscode from "vscode";
import { applyFix, ask, diagnostics, eventually, open, replaceText, squiggles } from "./support";

const NOT_ASSIGNABLE = 2322;

export async function run() {
  const document = await open("app.ts");
  await eventually(() => squiggles(document), [["structure/frozen-value", "spec.name + '-a'"]]);
  await eventually(
    () => vscode.languages.getDiagnostics(document.uri).some(({ code }) => code === NOT_ASSIGNABLE),
    true,
  );
  await applyFix(document, diagnostics(document)[0].range, "Use a template literal");
  await eventually(() => squiggles(document), []);
  assert.match(document.getText(), /k: `\$\{spec\.name\}-a`/);

  const inString = "Cel.expr<string>('web.metadata.";
  const { items } = await ask("CompletionItem", document, inString);
  assert.ok(items.some(({ label }) => label === "generation"));
  const edit = await ask("DocumentRename", document, "Cel.expr<string>('we", "site");
  assert.ok(await vscode.workspace.applyEdit(edit));
  assert.match(document.getText(), /const web = Deployment\(\{ id: 'site'/);
  await replaceText(document, "'site.metadata.uid'", "'site.metadata.uuid'");
  await eventually(() => squiggles(document), [["reference/unknown-field", "uuid"]]);

  const position = document.positionAt(document.getText().indexOf("metadata.uuid") + 1);
  vscode.window.activeTextEditor.selection = new vscode.Selection(position, position);
  await vscode.commands.executeCommand("editor.action.showHover");
}
