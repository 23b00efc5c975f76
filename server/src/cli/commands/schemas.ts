import { join, resolve } from "node:path";
import type { Command } from "commander";
import { CONFIGURATION_FILE, count, existing, pullCatalogs, pullListedSchemas, requireValid } from "../../api";
import { addSourceFlags, type WorkspaceFlags } from "../flags";
import { host, open } from "../setup";
import { COULD_NOT_RUN, print, printable, warn } from "../terminal";

export function schemas(program: Command): void {
  const command = program
    .command("schemas")
    .description("manage the CRDs that the configuration lists by URL, and schemas from catalogues")
    .command("pull")
    .description("download them into the cache")
    .argument("[folder]", `where to look for ${CONFIGURATION_FILE} and the kinds in use`, ".")
    .option("--vendor <folder>", "also copy the catalogues' schemas here, for use with --catalog");
  addSourceFlags(command).action(run);
}

async function run(given: string, flags: WorkspaceFlags & { readonly vendor?: string }): Promise<void> {
  const folder = existing(host, given);
  const path = join(folder, CONFIGURATION_FILE);
  const vendor = flags.vendor === undefined ? undefined : resolve(flags.vendor);
  // The configuration may list it already.
  if (vendor) host.files.makeDirectory(vendor);
  const workspace = await open(flags, [path]);
  requireValid(host, workspace.configuration(path), { downloads: false });
  const pulled = await pullListedSchemas(workspace, path);
  for (const { url, error } of pulled) {
    if (error === undefined) print(`Pulled ${printable(url)}\n`);
    else warn(`${url}: ${error}`);
  }
  const kinds = await pullCatalogs(workspace, folder, vendor);
  if (kinds) print(`${vendor ? "Vendored" : "Have"} ${count(kinds.found.length, "schema")} from catalogues.\n`);
  else if (pulled.length === 0)
    warn(`Nothing to pull: no ${CONFIGURATION_FILE} lists a URL under \`crds\`, and no file has a catalogue.`);
  if (kinds?.failures.length || pulled.some(({ error }) => error !== undefined)) process.exitCode = COULD_NOT_RUN;
}
