import * as vscode from "vscode";
import { registerAuthoring } from "./authoring";
import { registerClusterCommands } from "./cluster-commands";
import { registerGenerate } from "./generate";
import { registerGraphPanel } from "./graph-panel";
import { registerLiveCommands } from "./live-commands";
import { registerPlan } from "./plan";
import { registerPreview } from "./preview";
import { Server } from "./server";
import { registerStatusBar } from "./status-bar";
import { registerTerraformImport } from "./terraform-import";
import { registerTestExplorer } from "./test-explorer";
import { registerValues } from "./values";

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  server = new Server(context);
  registerAuthoring(context, server);
  registerGenerate(context, server);
  registerGraphPanel(context, server);
  registerStatusBar(context, server);
  registerPreview(context, server);
  registerValues(context, server);
  registerPlan(context, server);
  registerClusterCommands(context, server);
  registerLiveCommands(context, server);
  registerTerraformImport(context, server);
  registerTestExplorer(context, server);
  context.subscriptions.push(vscode.commands.registerCommand("kroAnalyzer.restart", () => server?.restart()));
}

export const deactivate = (): Promise<void> | undefined => server?.stop();
