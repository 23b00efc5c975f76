import * as vscode from "vscode";
import { HELM_USER } from "../../server/src/kube/ownership/label-guard";
import {
  GUARD_COMMAND,
  GUARD_VERSION,
  INSPECT,
  INSPECT_COMMAND,
  type Inspected,
  type Instance,
  type Instances,
  LIST_INSTANCES,
  WRITE_GUARD,
} from "../../server/src/lsp/live-protocol";
import type { Scope } from "../../server/src/lsp/protocol";
import type { Answer } from "../../server/src/lsp/terraform-protocol";
import { notify } from "./notices";
import { activeScope, type Server } from "./server";

const { window, workspace, commands, Uri } = vscode;

const SCHEME = "kro-live";

export function registerLiveCommands(context: vscode.ExtensionContext, server: Server): void {
  const sides = new Sides();
  context.subscriptions.push(
    workspace.registerTextDocumentContentProvider(SCHEME, sides),
    commands.registerCommand(INSPECT_COMMAND, () => inspectInstance(server, sides)),
    commands.registerCommand(GUARD_COMMAND, () => writeGuard(server)),
  );
}

/** The texts of the diffs, by URI. Inspecting an instance again replaces its own. */
class Sides implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, { text: string; scope: Scope }>();
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString())?.text ?? "# Run kro: Inspect an Instance again.\n";
  }

  /** The active document or, in a diff, the RGD that it came from. */
  scope(): Scope {
    const active = activeScope();
    return this.texts.get(active.uri ?? "")?.scope ?? active;
  }

  set(side: string, { gvk, namespace = "", name }: Instance, text: string, scope: Scope): vscode.Uri {
    const uri = Uri.from({ scheme: SCHEME, path: `/${side}/${name}.yaml`, query: `${gvk.kind}/${namespace}` });
    this.texts.set(uri.toString(), { text, scope });
    this.changed.fire(uri);
    return uri;
  }
}

async function ask<Result extends object>(server: Server, method: string, params: object): Promise<Result | undefined> {
  const progress = { location: vscode.ProgressLocation.Notification, title: "kro: reading the cluster" };
  const answer = await window.withProgress(progress, () => server.request<Answer<Result>>(method, params));
  if (!("refusal" in answer)) return answer;
  notify("warning", answer.refusal);
  return undefined;
}

async function inspectInstance(server: Server, sides: Sides): Promise<void> {
  const scope = sides.scope();
  const listed = await ask<Instances>(server, LIST_INSTANCES, scope);
  const instance = listed && (await pickInstance(listed));
  const inspected = instance && (await ask<Inspected>(server, INSPECT, { ...scope, instance }));
  if (!instance || !inspected) return;
  notify("info", inspected.summary);
  const [rendered, live] = [
    sides.set("rendered", instance, inspected.rendered, scope),
    sides.set("live", instance, inspected.live, scope),
  ];
  if (inspected.rendered === "" && inspected.live === "") return;
  const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
  await commands.executeCommand("vscode.diff", rendered, live, `${instance.name}: rendered ↔ live`, options);
}

async function pickInstance({ context, instances }: Instances): Promise<Instance | undefined> {
  if (instances.length === 0) {
    notify("info", `No instance of this RGD was found in context "${context}".`);
    return undefined;
  }
  const items = instances.map((instance) => ({
    instance,
    label: `${instance.gvk.kind}/${instance.name}`,
    description: [instance.namespace, instance.state].filter(Boolean).join(" · "),
  }));
  const options = { title: `Inspect an instance in context "${context}"`, matchOnDescription: true };
  return (await window.showQuickPick(items, options))?.instance;
}

/** The guard opens as a new file, for the user to save and apply. */
async function writeGuard(server: Server): Promise<void> {
  const scope = activeScope();
  if (!(await ask(server, GUARD_VERSION, scope))) return;
  const user = await window.showInputBox({
    title: "The user that kro acts as",
    prompt: "Only this user keeps kro's labels. The suggestion is right for Helm's documented install; check yours.",
    value: HELM_USER,
    ignoreFocusOut: true,
    validateInput: (text) => (text.trim() ? undefined : "Name kro's user."),
  });
  const guard = user && (await ask<{ text: string }>(server, WRITE_GUARD, { ...scope, users: [user.trim()] }));
  if (guard) await window.showTextDocument(await workspace.openTextDocument({ language: "yaml", content: guard.text }));
}
