import { type Command, Option } from "commander";
import { clusterSource, guardFile, HELM_USER, UserError } from "../../api";
import { collect } from "../flags";
import { clusters, host, output } from "../setup";

interface Flags {
  readonly kroUser?: string[];
  readonly kroGroup?: string[];
  readonly context?: string;
  readonly snapshot?: string;
  readonly out?: string;
}

export function guard(program: Command): void {
  program
    .command("guard")
    .description("write an admission policy that lets only kro introduce its ownership labels")
    .option("--kro-user <name>", "the user that kro acts as; may be repeated", collect)
    .option("--kro-group <name>", "a group that only kro is in; may be repeated", collect)
    .option("--context <name>", "the kubeconfig context; by default the current one")
    .addOption(new Option("--snapshot <file>", "use a snapshot in place of a cluster").conflicts("context"))
    .option("--out <file>", "a new file to write; by default standard output")
    .action(run);
}

async function run({ kroUser: users = [], kroGroup: groups = [], context, snapshot, out }: Flags): Promise<void> {
  if (users.length + groups.length === 0) {
    throw new UserError(
      `Say who kro is, with --kro-user or --kro-group. Installed by Helm as documented, it is ${HELM_USER}.`,
    );
  }
  if (out !== undefined && host.files.typeOf(out))
    throw new UserError(`${out} exists already, and is not overwritten.`);
  const cluster = (await clusterSource(host, clusters, { cluster: !snapshot, context, snapshot }))?.view();
  if (!cluster) throw new UserError("No cluster could be asked, so no guard was written.");
  output(out, guardFile(cluster, { users, groups }));
}
