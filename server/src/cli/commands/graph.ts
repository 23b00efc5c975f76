import type { Command } from "commander";
import { drawGraphs } from "../../api";
import { addWorkspaceFlags, type WorkspaceFlags } from "../flags";
import { open, pathOf } from "../setup";
import { print, printable } from "../terminal";

export function graph(program: Command): void {
  const command = program
    .command("graph")
    .description("print the resources of an RGD or a composition as a Mermaid flowchart")
    .argument("<file>", "a file of RGDs, or a composition");
  addWorkspaceFlags(command).action(async (file: string, flags: WorkspaceFlags) => {
    const path = pathOf(file);
    print(printable(await drawGraphs(await open(flags, [path]), path)));
  });
}
