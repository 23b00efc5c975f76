import type { Command } from "commander";

export function lsp(program: Command): void {
  program
    .command("lsp")
    .description("run the language server, for editors other than VS Code")
    .option("--stdio", "talk over standard input and output, which is the default")
    .option("--clientProcessId <pid>", "exit when this process does")
    .action(async () => {
      const { serve } = await import("../../lsp/server");
      serve();
    });
}
