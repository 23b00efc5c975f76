// Installs the dependencies if they are missing or stale, and builds. It needs nothing but Node.
import { execSync } from "node:child_process";
import { statSync } from "node:fs";
import { fileURLToPath } from "node:url";

const cwd = fileURLToPath(new URL("..", import.meta.url));
const changed = (path) => statSync(`${cwd}/${path}`, { throwIfNoEntry: false })?.mtimeMs ?? 0;
// To standard error, so that `npm start --silent -- --format json` prints JSON alone.
const run = (command) => execSync(command, { cwd, stdio: ["ignore", 2, 2] });

if (changed("node_modules/.package-lock.json") < changed("package-lock.json")) {
  run("npm ci --include=dev --ignore-scripts --no-audit --no-fund");
}
run(`"${process.execPath}" scripts/build.mjs`);
