// The editor window that tests share. Loading one takes far longer than most tests do.
import { once } from "node:events";
import { copyFileSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { buildSync } from "esbuild";
import { chromium } from "playwright-core";
import { inject, onTestFinished, vi } from "vitest";
import { ROOT, writeFiles } from "../support/files";
import { USER_SETTINGS } from "./setup";

const DRIVER = {
  name: "driver",
  publisher: "test",
  version: "0.0.0",
  engines: { vscode: "^1.0.0" },
  main: "driver.js",
  extensionKind: ["workspace"],
  activationEvents: ["*"],
};

const VIEWPORT = { width: 1200, height: 720 };
/** Its height. It names the window as a development host, so pictures leave it out. */
const TITLE_BAR = 35;

/** One context for all windows, so that the workbench's code comes from the browser's cache. */
let context;
let current;
let serial = 0;

/** Bundles a file of this folder to run inside the editor. */
export function bundle(name, outfile) {
  const entryPoints = [join(ROOT, "test/editor", `${name}.ts`)];
  buildSync({ entryPoints, outfile, bundle: true, platform: "node", external: ["vscode"] });
  return outfile;
}

async function openWindow(files) {
  const { home, address, browser } = inject("editor");
  const directory = mkdtempSync(join(home, "window-"));
  const [workspace, driver] = ["platform", "driver"].map((name) => join(directory, name));
  writeFiles(workspace, files);
  writeFiles(driver, { "package.json": JSON.stringify(DRIVER) });
  bundle("driver", join(driver, DRIVER.main));

  context ??= await (await chromium.connect(browser)).newContext({ viewport: VIEWPORT });
  const page = await context.newPage();
  page.setDefaultTimeout(60_000);
  // With a file: URI here, the workbench hangs without a word.
  const payload = JSON.stringify([["extensionDevelopmentPath", `vscode-remote://${address}${driver}`]]);
  await page.goto(`http://${address}/?${new URLSearchParams({ folder: workspace, payload })}`);
  const socketPath = join(driver, "socket");
  await vi.waitUntil(() => existsSync(socketPath), { timeout: 120_000 });

  /** Calls one of the actions in `driver.ts`. */
  async function drive(action, argument?) {
    const signal = action === "run" ? undefined : AbortSignal.timeout(60_000);
    const sent = request({ socketPath, method: "POST", path: `/${action}`, agent: false, signal });
    const [response] = await once(sent.end(JSON.stringify({ argument })), "response");
    const failure = await text(response);
    if (response.statusCode !== 200) throw new Error(failure);
  }
  return { page, workspace, driver, drive };
}

async function clearWindow({ page, drive }) {
  // Closing a changed document asks whether to save it.
  const discard = page.locator(".monaco-dialog-box").getByRole("button", { name: "Don't Save" });
  let cleared = false;
  const clearing = drive("clear").finally(() => {
    cleared = true;
  });
  const answer = async () => {
    for (; !cleared; await sleep(100)) if (await discard.isVisible()) await discard.click();
  };
  await Promise.all([clearing, answer()]);
}

async function closeWindow() {
  await current?.page.close();
  current = undefined;
}

/** With SCREENSHOTS set to a folder, saves a picture there. Those in `media` are copies of these. */
export async function screenshot(page, name) {
  const clip = { ...VIEWPORT, x: 0, y: TITLE_BAR };
  if (process.env.SCREENSHOTS) await page.screenshot({ path: join(process.env.SCREENSHOTS, `${name}.png`), clip });
}

/**
 * A window with nothing open, a newly started language server, and only `files` in its workspace, under `root`.
 * With `newWindow`, the language server has not started, and `root` is the `workspace` folder itself.
 * A picture for `media` should not show the numbered folder, so `pictured` gets a new window when pictures are taken.
 */
export async function windowWith({ files, kubeconfig, settings = {}, newWindow = false, pictured = false }) {
  const { home } = inject("editor");
  onTestFinished(async ({ task }) => {
    if (task.result?.state !== "fail" || !current) return;
    await screenshot(current.page, `failure-${task.id}`);
    await closeWindow();
  });
  if (newWindow || (pictured && process.env.SCREENSHOTS)) await closeWindow();
  if (current) await clearWindow(current);
  writeFiles(home, { "data/User/settings.json": USER_SETTINGS });
  for (const name of ["kubeconfig", "cache"]) rmSync(join(home, name), { recursive: true, force: true });
  if (kubeconfig) copyFileSync(kubeconfig, join(home, "kubeconfig"));

  if (!current) {
    current = await openWindow(files);
    await current.drive("configure", settings);
    return { ...current, root: current.workspace };
  }
  const { workspace, drive } = current;
  for (const name of readdirSync(workspace)) if (name !== ".vscode") rmSync(join(workspace, name), { recursive: true });
  // A path is never used twice, because the editor may still hold the text that it had there.
  const root = join(workspace, `test-${++serial}`);
  writeFiles(root, files);
  await drive("configure", settings);
  await drive("restart");
  return { ...current, root };
}
