import { readdirSync } from "node:fs";
import { join } from "node:path";
import { runTests, runVSCodeCommand } from "@vscode/test-electron";
import { buildSync } from "esbuild";
import { onTestFinished, vi } from "vitest";
import { folder, isolated, ROOT, writeFiles } from "../support/files";
import { installExtension, launch, QUIET } from "./code-server.mjs";

const VSIX = join(ROOT, "kro-analyzer.vsix");

/** Without code-server, suites run in desktop VS Code, which is downloaded, and tests that drive the page are skipped. */
export const hasCodeServer = process.env.CODE_SERVER_PREFIX !== undefined;

/** Installs the packaged extension, and runs `suites/NAME.ts` inside the editor on a folder holding `files`. */
export async function runSuite(name, { files, env = {} }) {
  const home = folder();
  const extensions = join(home, "extensions");
  const paths = [`--user-data-dir=${join(home, "data")}`, `--extensions-dir=${extensions}`];
  if (hasCodeServer) installExtension(home, VSIX);
  else await runVSCodeCommand(["--install-extension", VSIX, ...paths]);
  writeFiles(home, { "data/User/settings.json": JSON.stringify(QUIET) });
  const suite = join(home, "suite.js");
  const entryPoints = [join(ROOT, "test/editor/suites", `${name}.ts`)];
  buildSync({ entryPoints, outfile: suite, bundle: true, platform: "node", external: ["vscode"] });
  return runTests({
    vscodeExecutablePath: hasCodeServer ? join(ROOT, "test/editor/as-desktop.mjs") : undefined,
    extensionDevelopmentPath: join(
      extensions,
      readdirSync(extensions).find((each) => each.startsWith("kro-analyzer.")),
    ),
    extensionTestsPath: suite,
    launchArgs: [folder(files), ...paths],
    extensionTestsEnv: isolated(env),
  });
}

/** Opens `file` in an editor that has the packaged extension, and gives the page to drive as a person would. */
export async function openEditor(file, { files, env = {}, settings = {}, trust = false }) {
  const home = folder();
  const root = join(folder(), "platform");
  writeFiles(root, files);
  installExtension(home, VSIX);
  const { page, close } = await launch({
    home,
    folder: root,
    env: isolated(env),
    settings,
    trust,
    payload: { openFile: join(root, file) },
  });
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") await screenshot(page, "failure");
    await close();
  });
  return { page, root };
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

/** With SCREENSHOTS set to a folder, saves a picture there. That is how those in `media` are made. */
export async function screenshot(page, name) {
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`) });
}
