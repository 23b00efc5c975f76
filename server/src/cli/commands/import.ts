import { basename, dirname, join, resolve } from "node:path";
import type { Command } from "commander";
import { existing, importTerraform, kindFor, requireValid } from "../../api";
import { addWorkspaceFlags, collect, type WorkspaceFlags } from "../flags";
import { host, open } from "../setup";
import { print, printable, readInput } from "../terminal";

interface Flags extends WorkspaceFlags {
  readonly out: string;
  readonly config?: string;
  readonly kind?: string;
  readonly only?: readonly string[];
  readonly except?: readonly string[];
}

export function importCommand(program: Command): void {
  const command = program
    .command("import")
    .description("take over objects from another tool")
    .command("terraform")
    .description("turn kubernetes_manifest resources into an RGD, and write the HCL that lets go of them")
    .argument("<state>", "a state file or the output of `terraform show -json`, or - for standard input")
    .requiredOption("--out <folder>", "where to write; no file is overwritten")
    .option("--config <folder>", "the root module, to write a patch for")
    .option("--only <address>", "a resource or module to import; may be repeated", collect)
    .option("--except <address>", "a resource or module to leave; may be repeated", collect)
    .option("--kind <kind>", "the RGD's kind; by default named after the project's folder");
  addWorkspaceFlags(command).action(run);
}

async function run(state: string, flags: Flags): Promise<void> {
  const text = state === "-" ? await readInput() : host.files.readText(state);
  const out = resolve(flags.out);
  const config = flags.config === undefined ? undefined : existing(host, flags.config);
  const kind = flags.kind ?? kindFor(basename(config ?? dirname(resolve(state))));
  const workspace = await open(flags, [join(out, "rgd.yaml")]);
  requireValid(host, workspace.configuration(join(out, "rgd.yaml")));
  const { report } = await importTerraform(workspace, text, { ...flags, out, config, kind }, resolve());
  print(printable(report));
}
