import assert from "node:assert/strict";
import * as vscode from "vscode";
import { applyFix, diagnostics, eventually, open, replaceText, squiggles } from "./support";

export async function run() {
  const plain = await open("plain.yaml");
  const document = await open("rgd.yaml");
  assert.equal(document.languageId, "yaml");
  await eventually(() => squiggles(document), [["reference/unknown-resource", "cahce"]]);
  assert.deepEqual(squiggles(plain), []);
  const page = await vscode.workspace.openTextDocument(diagnostics(document)[0].code.target);
  assert.match(page.getText(), /^# reference\/unknown-resource/);

  await applyFix(document, diagnostics(document)[0].range, "Change to `cache`");
  await eventually(() => squiggles(document), []);
  assert.match(document.getText(), /host = \$\{cache\.spec\.clusterIP\}/);

  await replaceText(document, "host = ", "home = ${HOME} ${USER} ");
  await eventually(() => squiggles(document).map(([, text]) => text), ["${HOME}", "${USER}"]);
  await vscode.commands.executeCommand("kroAnalyzer.fixAll");
  await eventually(() => document.getText().includes('${"${HOME}"} ${"${USER}"}'), true);
  await eventually(() => squiggles(document), []);

  await replaceText(document, "spec.clusterIP", "spec.clusterName");
  await eventually(() => squiggles(document), [["reference/unknown-field", "clusterName"]]);
  await applyFix(document, diagnostics(document)[0].range, "Ignore reference/unknown-field on this line");
  await eventually(() => squiggles(document), []);

  await replaceText(document, "cache.spec.clusterName", "json.marshal(cache.spec)");
  await vscode.workspace.getConfiguration("kroAnalyzer").update("kroVersion", "0.8.5");
  await eventually(() => squiggles(document).map(([rule]) => rule), ["cel/unknown-function"]);
  await vscode.workspace.getConfiguration("kroAnalyzer").update("kroVersion", undefined);
  await eventually(() => squiggles(document), []);

  await replaceText(document, "json.marshal(cache.spec)", "omit()");
  await eventually(() => squiggles(document), [["cel/misplaced-omit", "omit()"]]);
  await applyFix(document, diagnostics(document)[0].range, "Turn on CELOmitFunction in kro-analyzer.yaml");
  await eventually(() => squiggles(document), []);
}
