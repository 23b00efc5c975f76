import type { Command } from "commander";
import { connect, snapshotOf } from "../../api";
import { clusters, host, output } from "../setup";

export function snapshot(program: Command): void {
  program
    .command("snapshot")
    .description("record a cluster's kinds and schemas, for `check --snapshot`")
    .option("--context <name>", "the kubeconfig context; by default the current one")
    .option("--out <file>", "where to write it; by default standard output")
    .action(async ({ context, out }: { context?: string; out?: string }) => {
      output(out, await snapshotOf(host, await connect(clusters(), context)));
    });
}
