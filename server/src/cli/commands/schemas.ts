import { join } from "node:path";
import type { Command } from "commander";
import { CONFIGURATION_FILE, existing, pullListedSchemas, requireValid } from "../../api";
import { host, open } from "../setup";
import { COULD_NOT_RUN, print, printable, warn } from "../terminal";

export function schemas(program: Command): void {
  program
    .command("schemas")
    .description("manage the CRDs that the configuration lists by URL")
    .command("pull")
    .description("download them into the cache")
    .argument("[folder]", `where to look for ${CONFIGURATION_FILE}`, ".")
    .action(async (folder: string) => {
      const path = join(existing(host, folder), CONFIGURATION_FILE);
      const workspace = await open({}, [path]);
      requireValid(host, workspace.configuration(path), { downloads: false });
      const pulled = await pullListedSchemas(workspace, path);
      if (pulled.length === 0) warn(`Nothing to pull: no ${CONFIGURATION_FILE} lists a URL under \`crds\`.`);
      for (const { url, error } of pulled) {
        if (error === undefined) print(`Pulled ${printable(url)}\n`);
        else {
          warn(`${url}: ${error}`);
          process.exitCode = COULD_NOT_RUN;
        }
      }
    });
}
