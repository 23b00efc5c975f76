#!/usr/bin/env node
// Takes the arguments that @vscode/test-electron gives desktop VS Code, and runs the suite in code-server.
import { dirname } from "node:path";
import { launch } from "./code-server.mjs";

const option = (name) => process.argv.find((argument) => argument.startsWith(`--${name}=`)).slice(name.length + 3);

let finish;
const finished = new Promise((resolve) => {
  finish = resolve;
  setTimeout(resolve, 200_000, 124).unref();
});
const { close } = await launch({
  home: dirname(option("user-data-dir")),
  folder: process.argv[2],
  payload: Object.fromEntries(["extensionDevelopmentPath", "extensionTestsPath"].map((name) => [name, option(name)])),
  async prepare(page) {
    await page.exposeFunction("codeAutomationLog", (_level, args) => console.log(...args));
    await page.exposeFunction("codeAutomationExit", finish);
  },
});
const status = await finished;
await close();
process.exit(status);
