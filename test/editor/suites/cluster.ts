import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import * as vscode from "vscode";
import { diagnostics, eventually, open, squiggles } from "./support";

export async function run(given) {
  const { KUBECONFIG } = process.env;
  const kubectl = (...args) => execFileSync(given.kubectl, ["--kubeconfig", KUBECONFIG, ...args], { input: given.crd });
  const document = await open("rgd.yaml");
  await eventually(() => squiggles(document), [["capability/unserved-kind", "example.com/v1"]]);

  const before = readFileSync(KUBECONFIG, "utf8");
  await vscode.commands.executeCommand("kroAnalyzer.selectContext", "restricted");
  await eventually(() => diagnostics(document)[0]?.message.includes("`restricted`"), true);
  assert.equal(readFileSync(KUBECONFIG, "utf8"), before);

  kubectl("apply", "--server-side", "-f", "-");
  kubectl("wait", "--for=condition=Established", "crd/widgets.example.com");
  assert.equal(squiggles(document).length, 1);
  const status = await vscode.commands.executeCommand("kroAnalyzer.refreshCluster");
  assert.equal(status.state, "ready");
  await eventually(() => squiggles(document), []);
}
