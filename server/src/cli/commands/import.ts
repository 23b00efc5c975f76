import { basename, dirname, resolve } from "node:path";
import type { Command } from "commander";
import { readText, UserError } from "../../project/files";
import { kindFor } from "../../terraform/names";
import { Refusal } from "../../terraform/refusal";
import { addWorkspaceFlags, existing, openWorkspace, requireValid, type WorkspaceFlags } from "../setup";
import { print, printable, readInput } from "../terminal";

interface Flags extends WorkspaceFlags {
  readonly out: string;
  readonly config?: string;
  readonly kind?: string;
  readonly only?: readonly string[];
  readonly except?: readonly string[];
}

const repeated = (value: string, earlier: string[] = []) => [...earlier, value];

export function importCommand(program: Command): void {
  const command = program
    .command("import")
    .description("take over objects from another tool")
    .command("terraform")
    .description("turn kubernetes_manifest resources into an RGD, and write the HCL that lets go of them")
    .argument("<state>", "a state file or the output of `terraform show -json`, or - for standard input")
    .requiredOption("--out <folder>", "where to write; no file is overwritten")
    .option("--config <folder>", "the root module, to write a patch for")
    .option("--only <address>", "a resource or module to import; may be repeated", repeated)
    .option("--except <address>", "a resource or module to leave; may be repeated", repeated)
    .option("--kind <kind>", "the RGD's kind; by default named after the project's folder");
  addWorkspaceFlags(command).action(run);
}

async function run(state: string, flags: Flags): Promise<void> {
  const text = state === "-" ? await readInput() : readText(state);
  const out = resolve(flags.out);
  const config = flags.config === undefined ? undefined : existing(flags.config);
  const kind = flags.kind ?? kindFor(basename(config ?? dirname(resolve(state))));
  const rgd = resolve(out, "rgd.yaml");
  const workspace = await openWorkspace(flags, [rgd]);
  requireValid(workspace.configuration(rgd));
  const { importTerraform } = await import("../../features/import/terraform");
  const options = { out, config, kind, only: flags.only, except: flags.except };
  const { report } = await importTerraform(workspace, text, options, process.cwd()).catch((error) => {
    throw error instanceof Refusal ? new UserError(error.message) : error;
  });
  print(printable(report));
}
