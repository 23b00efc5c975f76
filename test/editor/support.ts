import { readdirSync } from "node:fs";
import { join } from "node:path";
import { runTests, runVSCodeCommand } from "@vscode/test-electron";
import { vi } from "vitest";
import { folder, isolated, writeFiles } from "../support/files";
import { USER_SETTINGS, VSIX } from "./setup";
import { bundle, windowWith } from "./window";

export { screenshot } from "./window";

/** Without code-server, suites run in desktop VS Code, which is downloaded, and tests that drive the page are skipped. */
export const hasCodeServer = process.env.CODE_SERVER_PREFIX !== undefined;

/**
 * Calls `run(given)` of `suites/NAME.ts` inside the editor, and fails if it throws. The options are `windowWith`'s.
 * With code-server, it gives the page as the suite left it.
 */
export async function runSuite(name, { given = {}, ...options }) {
  if (!hasCodeServer) return runOnDesktop(name, given, options);
  const { page, root, driver, drive } = await windowWith(options);
  await drive("run", { suite: bundle(`suites/${name}`, join(driver, `${name}.js`)), folder: root, given });
  return page;
}

async function runOnDesktop(name, given, { files, kubeconfig, settings = {} }) {
  const suite = `exports.run = () => require("./suite.js").run(${JSON.stringify(given)});`;
  const home = folder({ "data/User/settings.json": USER_SETTINGS, "main.js": suite });
  bundle(`suites/${name}`, join(home, "suite.js"));
  const root = folder(files);
  writeFiles(root, { ".vscode/settings.json": JSON.stringify(settings) });
  const extensions = join(home, "extensions");
  const paths = [`--user-data-dir=${join(home, "data")}`, `--extensions-dir=${extensions}`];
  await runVSCodeCommand(["--install-extension", VSIX, ...paths]);
  const installed = readdirSync(extensions).find((each) => each.startsWith("kro-analyzer."));
  await runTests({
    extensionDevelopmentPath: join(extensions, installed),
    extensionTestsPath: join(home, "main.js"),
    launchArgs: [root, ...paths],
    extensionTestsEnv: isolated({ KRO_TEST_FOLDER: root, ...(kubeconfig && { KUBECONFIG: kubeconfig }) }),
  });
}

/** Opens `file` in the editor, and gives the page to drive as a person would. The options are `windowWith`'s. */
export async function openEditor(file, options) {
  const { page, root, workspace, drive } = await windowWith(options);
  await drive("open", join(root, file));
  return { page, root, workspace, configure: (settings) => drive("configure", settings) };
}

/** The palette lists the commands that it had when it opened, so it is opened again until the extension's are in. */
export async function runCommand(page, title) {
  const choose = async () => {
    await page.keyboard.press("F1");
    await page.locator(".quick-input-box input").fill(`>${title}`, { timeout: 5000 });
    await page.locator(".quick-input-list .focused", { hasText: title }).waitFor({ timeout: 5000 });
  };
  const reopen = (error) => page.keyboard.press("Escape").then(() => Promise.reject(error));
  await vi.waitFor(() => choose().catch(reopen), { timeout: 60_000 });
  await page.keyboard.press("Enter");
}
