import assert from "node:assert/strict";
import { basename } from "node:path";
import * as vscode from "vscode";
import { ask, eventually, open } from "./support";

export async function run() {
  const rgd = await open("shop.yaml");
  const users = async () => [...new Set((await ask("Reference", rgd, "  ima")).map(({ uri }) => basename(uri.path)))];
  await eventually(async () => (await users()).sort(), ["books.yaml", "mall.yaml", "shop.kro-test.yaml", "shop.yaml"]);

  assert.ok(await vscode.workspace.applyEdit(await ask("DocumentRename", rgd, "id: red", "cache")));
  assert.match((await open("shop.kro-test.yaml")).getText(), /skipped: \[cache\]/);
}
