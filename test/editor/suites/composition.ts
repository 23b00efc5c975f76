import assert from "node:assert/strict";
import * as vscode from "vscode";
import { applyFix, diagnostics, eventually, open, squiggles } from "./support";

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
}
