import type { Command } from "commander";
import { toMermaid } from "../../ide/mermaid";
import { picturesOf } from "../../ide/picture";
import { readText, UserError } from "../../project/files";
import { addWorkspaceFlags, existing, openWorkspace, requireValid, type WorkspaceFlags } from "../setup";
import { print, printable } from "../terminal";

export function graph(program: Command): void {
  const command = program
    .command("graph")
    .description("print the resources of an RGD or a composition as a Mermaid flowchart")
    .argument("<file>", "a file of RGDs, or a composition");
  addWorkspaceFlags(command).action(async (file: string, flags: WorkspaceFlags) => {
    const path = existing(file);
    const text = readText(path);
    const workspace = await openWorkspace(flags, [path]);
    requireValid(workspace.configuration(path));
    const analysis = await workspace.check(path, text);
    if (!analysis?.graphs.length) {
      const reason = analysis?.findings[0]?.message ?? "";
      throw new UserError(`Found no RGD or composition to draw in ${file}. ${reason}`.trim());
    }
    print(printable(toMermaid(picturesOf(analysis))));
  });
}
