import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const SCRIPT = fileURLToPath(new URL("../../scripts/apiserver", import.meta.url));

/** Gives the run a folder for API servers, and at its end stops those that tests started there. */
export function setup(project) {
  const directory = mkdtempSync(join(tmpdir(), "kro-apiservers-"));
  project.provide("apiServers", directory);
  return async () => {
    await Promise.all(
      readdirSync(directory).map((name) => promisify(execFile)(SCRIPT, ["stop", join(directory, name)])),
    );
    rmSync(directory, { recursive: true, force: true });
  };
}
