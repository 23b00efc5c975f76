import { resolve } from "node:path";
import * as vscode from "vscode";
import {
  type Answer,
  IMPORT_TERRAFORM,
  type ImportDone,
  type ImportRequest,
  SURVEY_TERRAFORM,
  type Survey,
} from "../../server/src/lsp/terraform-protocol";
import { isKindName, KIND_ADVICE } from "../../server/src/terraform/names";
import { notify } from "./notices";
import type { Server } from "./server";

const { window, workspace, commands, Uri } = vscode;

const step = (number: number) => ({ title: `Import from Terraform (${number}/5)`, ignoreFocusOut: true });

export function registerTerraformImport(context: vscode.ExtensionContext, server: Server): void {
  let output: vscode.OutputChannel | undefined;
  const run = async (given?: unknown) => {
    const state = given instanceof Uri ? given : await pickState();
    const survey = state && (await ask<Survey>(server, SURVEY_TERRAFORM, { state: state.toString() }));
    const request = survey && (await interview(state, survey));
    const done = request && (await ask<ImportDone>(server, IMPORT_TERRAFORM, request));
    if (!done) return;
    output ??= window.createOutputChannel("kro: Terraform import", "plaintext");
    output.replace(done.report);
    output.show(true);
    await window.showTextDocument(Uri.parse(done.rgd));
  };
  context.subscriptions.push(commands.registerCommand("kroAnalyzer.importTerraform", run), {
    dispose: () => output?.dispose(),
  });
}

async function ask<Result extends object>(server: Server, method: string, params: object): Promise<Result | undefined> {
  const progress = { location: vscode.ProgressLocation.Window, title: "kro: reading Terraform's state" };
  const answer = await window.withProgress(progress, () => server.request<Answer<Result>>(method, params));
  if (!("refusal" in answer)) return answer;
  notify("error", answer.refusal);
  return undefined;
}

async function pickState(): Promise<vscode.Uri | undefined> {
  const found = await workspace.findFiles("**/*.tfstate", "**/{.terraform,node_modules}/**");
  const items = [
    ...found.map((uri) => ({ uri, label: workspace.asRelativePath(uri) })),
    { uri: undefined, label: "Browse…", description: "a state file, or saved output of terraform show -json" },
  ];
  const picked = await window.showQuickPick(items, { ...step(1), placeHolder: "The state to import from" });
  return picked && (picked.uri ?? (await window.showOpenDialog({ title: "Terraform state" }))?.[0]);
}

/** Gives nothing if the user cancels. */
async function interview(state: vscode.Uri, survey: Survey): Promise<ImportRequest | undefined> {
  const except = await pickBlocksToLeave(survey);
  if (!except) return undefined;
  const folder = Uri.joinPath(state, "..");
  const config = await pickConfiguration(survey.besideConfiguration ? folder : undefined);
  if (!config) return undefined;
  const kind = await window.showInputBox({
    ...step(4),
    prompt: "The kind that the RGD defines.",
    value: survey.kind,
    validateInput: (text) => (isKindName(text) ? undefined : KIND_ADVICE),
  });
  if (!kind) return undefined;
  const out = await window.showInputBox({
    ...step(5),
    prompt: "The folder to write to. No file is overwritten.",
    value: Uri.joinPath(folder, "kro").fsPath,
  });
  if (!out) return undefined;
  const outUri = Uri.file(resolve(folder.fsPath, out));
  return { state: state.toString(), except, config: config.uri?.toString(), kind, out: outUri.toString() };
}

async function pickBlocksToLeave({ blocks }: Survey): Promise<string[] | undefined> {
  const items = blocks.map(({ address, objects }) => ({
    label: address,
    // In a picker, `$(name)` draws an icon.
    description: objects.join(", ").replaceAll("$(", "\\$("),
    picked: true,
  }));
  const options = { ...step(2), placeHolder: "The resources that kro takes over", canPickMany: true } as const;
  const picked = await window.showQuickPick(items, options);
  return picked?.length ? items.filter((item) => !picked.includes(item)).map(({ label }) => label) : undefined;
}

async function pickConfiguration(beside: vscode.Uri | undefined): Promise<{ uri?: vscode.Uri } | undefined> {
  const browse = { label: "Write a patch for another folder…", uri: undefined };
  const items = [
    ...(beside ? [{ label: "Write a patch for the configuration beside the state", uri: beside }] : []),
    browse,
    { label: "Write only the removed blocks", uri: undefined },
  ];
  const picked = await window.showQuickPick(items, { ...step(3), placeHolder: "How Terraform lets go" });
  if (picked !== browse) return picked;
  const folders = await window.showOpenDialog({ title: "Root module", canSelectFiles: false, canSelectFolders: true });
  return folders && { uri: folders[0] };
}
