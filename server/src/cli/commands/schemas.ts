import type { Command } from "commander";
import { pullSchemas } from "../../cluster/schema-downloads";
import { CONFIGURATION_FILE, Configurations, isUrl } from "../../project/configuration";
import { cacheDirectory, readIfPresent } from "../../project/files";
import { existing, requireValid } from "../setup";
import { COULD_NOT_RUN, print, printable, warn } from "../terminal";

export function schemas(program: Command): void {
  program
    .command("schemas")
    .description("manage the CRDs that the configuration lists by URL")
    .command("pull")
    .description("download them into the cache")
    .argument("[folder]", `where to look for ${CONFIGURATION_FILE}`, ".")
    .action(async (folder: string) => {
      const configuration = new Configurations(readIfPresent).nearest(existing(folder));
      requireValid(configuration, { downloads: false });
      const urls = configuration?.crds.filter(isUrl) ?? [];
      if (urls.length === 0) warn(`Nothing to pull: no ${CONFIGURATION_FILE} lists a URL under \`crds\`.`);
      for (const { url, error } of await pullSchemas(urls, cacheDirectory())) {
        if (error === undefined) print(`Pulled ${printable(url)}\n`);
        else {
          warn(`${url}: ${error}`);
          process.exitCode = COULD_NOT_RUN;
        }
      }
    });
}
