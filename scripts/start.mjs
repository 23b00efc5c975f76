// `npm start` checks the examples, and `npm start -- PATH` the user's own files.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("..", import.meta.url));
const given = process.argv.slice(2);
const check = (args, cwd) =>
  spawnSync(process.execPath, [`${root}/dist/cli.js`, "check", ...args], { cwd, stdio: "inherit" }).status ?? 2;

if (given.length > 0) process.exitCode = check(given, process.env.INIT_CWD);
else {
  process.exitCode = check(["examples"], root) === 2 ? 2 : 0;
  console.log("\nThe examples have these mistakes on purpose. To check your own files: npm start -- PATH");
}
