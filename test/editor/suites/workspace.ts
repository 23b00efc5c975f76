import { readFileSync, rmSync, writeFileSync } from "node:fs";
import * as vscode from "vscode";
import { diagnostics, eventually, open, replaceText } from "./support";

export async function run() {
  const instance = await open("orders-db.yaml");
  const [billing, search] = ["billing", "search"].map((name) =>
    vscode.Uri.joinPath(instance.uri, `../teams/${name}.yaml`),
  );
  const unknownIn = (uri) => () =>
    diagnostics({ uri })
      .filter(({ code }) => code.value === "instance/unknown-field")
      .map(({ range }) => range.start.line);
  await eventually(unknownIn(billing), [7]);

  await replaceText(await open("database.yaml"), "readers:", "viewers:");
  await eventually(unknownIn(billing), [7, 8]);

  writeFileSync(search.fsPath, readFileSync(instance.uri.fsPath, "utf8").replace("name: orders", "name: search"));
  await eventually(unknownIn(search), [8]);
  rmSync(search.fsPath);
  await eventually(() => diagnostics({ uri: search }), []);

  await vscode.workspace.getConfiguration("kroAnalyzer").update("openFilesOnly", true);
  await eventually(() => diagnostics({ uri: billing }), []);
  await vscode.workspace.getConfiguration("kroAnalyzer").update("openFilesOnly", undefined);
  await eventually(unknownIn(billing), [7, 8]);
}
