import type { Command } from "commander";
import { existing, init, shownPath } from "../../api";
import { host } from "../setup";
import { print, printable } from "../terminal";

export function initCommand(program: Command): void {
  program
    .command("init")
    .description("write kro-analyzer.yaml from what the repository holds")
    .argument("[folder]", "the repository's root", ".")
    .action(run);
}

async function run(folder: string): Promise<void> {
  const { path, text, report } = await init(host, existing(host, folder));
  const outlook =
    report.files > 0
      ? `\`kro-analyzer check\` now gives: ${report.summary()}`
      : "There is no RGD, instance or composition to check yet.";
  print(printable(`Wrote ${shownPath(path)}:\n\n${text.replace(/^(?=.)/gm, "  ")}\n${outlook}\n`));
}
