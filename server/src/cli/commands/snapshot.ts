import type { Command } from "commander";
import { UserError, writeText } from "../../project/files";
import { messageOf } from "../../text/words";
import { connect } from "../setup";
import { print, warn } from "../terminal";

export function snapshot(program: Command): void {
  program
    .command("snapshot")
    .description("record a cluster's kinds and schemas, for `check --snapshot`")
    .option("--context <name>", "the kubeconfig context; by default the current one")
    .option("--out <file>", "where to write it; by default standard output")
    .action(async ({ context, out }: { context?: string; out?: string }) => {
      const { takeSnapshot } = await import("../../cluster/snapshot");
      const { text, unanswered } = await takeSnapshot(await connect(context)).catch((error) => {
        throw new UserError(messageOf(error));
      });
      if (unanswered.length > 0) warn(`The cluster did not answer for ${unanswered.join(", ")}, which stay unknown.`);
      if (out === undefined) print(text);
      else writeText(out, text);
    });
}
