// Installs the dependencies if they are missing or stale, and builds. It needs nothing but Node.
import { execSync } from "node:child_process";
import { existsSync, mkdirSync, realpathSync, statSync, unlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const cwd = realpathSync(fileURLToPath(new URL("..", import.meta.url)));
const changed = (path) => statSync(join(cwd, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
// To standard error, so that `npm start --silent -- --format json` prints JSON alone.
const run = (command) => execSync(command, { cwd, stdio: ["ignore", 2, 2] });

/** To install from a git URL, npm makes a clone in its cache, runs this script there more than once, and deletes it. */
const inTemporaryClone = /_cacache[\\/]tmp[\\/]git-clone[^\\/]*$/.test(cwd);

/**
 * Under `--global`, npm puts a link to the clone where the package belongs, and then unpacks through that link. The
 * command would vanish with the clone.
 */
function replaceGlobalLink() {
  const installed = join(execSync("npm root --global", { cwd, encoding: "utf8" }).trim(), "kro-analyzer");
  if (!existsSync(installed) || realpathSync(installed) !== cwd) return;
  unlinkSync(installed);
  mkdirSync(installed);
}

if (changed("node_modules/.package-lock.json") < changed("package-lock.json")) {
  // A global install passes its settings on to this script, and brings no development dependencies.
  run("npm ci --global=false --location=project --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund");
}
if (!(inTemporaryClone && existsSync(join(cwd, "dist")))) run(`"${process.execPath}" scripts/build.mjs`);
if (inTemporaryClone) replaceGlobalLink();
