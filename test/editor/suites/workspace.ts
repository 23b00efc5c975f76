import * as vscode from "vscode";
import { diagnostics, eventually, open, replaceText } from "./support";

export async function run() {
  const instance = await open("orders-db.yaml");
  const uri = vscode.Uri.joinPath(instance.uri, "../teams/billing.yaml");
  const unknown = () =>
    diagnostics({ uri })
      .filter(({ code }) => code.value === "instance/unknown-field")
      .map(({ range }) => range.start.line);
  await eventually(unknown, [7]);

  await replaceText(await open("database.yaml"), "readers:", "viewers:");
  await eventually(unknown, [7, 8]);

  await vscode.workspace.fs.delete(uri);
  await eventually(() => diagnostics({ uri }), []);
}
