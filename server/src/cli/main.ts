#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { UserError, version } from "../api";
import { COMMANDS } from "./commands";
import { COULD_NOT_RUN, outputFailed, warn } from "./terminal";

async function main(): Promise<void> {
  process.stdout.on("error", outputFailed);
  process.stderr.on("error", () => {});
  const program = new Command("kro-analyzer")
    .description("Finds the mistakes in kro ResourceGraphDefinitions and TypeKro compositions.")
    .version(version)
    .exitOverride();
  for (const register of COMMANDS) register(program);
  try {
    await program.parseAsync();
  } catch (error) {
    // Commander has printed its own message, and gives 0 for --help and --version.
    if (error instanceof UserError) warn(error.message);
    else if (!(error instanceof CommanderError))
      warn(`Internal error: ${error instanceof Error ? error.stack : error}`);
    process.exitCode = error instanceof CommanderError && error.exitCode === 0 ? 0 : COULD_NOT_RUN;
  }
}

void main();
