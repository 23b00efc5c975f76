// Real VS Code for tests: code-server from CODE_SERVER_PREFIX, shown in the Chromium that CHROMIUM names.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium } from "playwright-core";

const { CODE_SERVER_PREFIX: prefix, CHROMIUM } = process.env;

export const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "files.autoSave": "off",
  "git.enabled": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
};

/** The launcher in `bin` takes whichever Node is on PATH, so the entry point is started with the prefix's own. */
function command(home, args) {
  const paths = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  const entry = join(prefix, "share/code-server/out/node/entry.js");
  return [join(prefix, "bin/node"), [entry, ...paths, "--config", join(home, "config.yaml"), ...args]];
}

const environment = (home, env) => ({ ...env, HOME: home, EXTENSIONS_GALLERY: "{}" });

export function installExtension(home, vsix) {
  execFileSync(...command(home, ["--install-extension", vsix]), { env: environment(home, process.env) });
}

/** `payload` maps the workbench's options to paths. `prepare` gets the page before it loads. */
export async function launch({ home, folder, env = process.env, settings = {}, payload = {}, prepare, trust = false }) {
  mkdirSync(join(home, "data/User"), { recursive: true });
  writeFileSync(join(home, "data/User/settings.json"), JSON.stringify({ ...QUIET, ...settings }));
  const flags = ["telemetry", "update-check", "proxy", ...(trust ? [] : ["workspace-trust"])].map(
    (name) => `--disable-${name}`,
  );
  const server = spawn(...command(home, ["--bind-addr", "127.0.0.1:0", "--auth", "none", ...flags]), {
    env: environment(home, env),
    stdio: ["ignore", "pipe", "ignore"],
    detached: true,
  });
  let browser;
  const close = async () => {
    await browser?.close();
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
  };
  try {
    const host = await new Promise((resolve, reject) => {
      server.on("exit", () => reject(new Error("code-server ended before it listened")));
      server.stdout.on(
        "data",
        (data) => /on http:\/\/([\d.:]+)/.test(data) && resolve(/on http:\/\/([\d.:]+)/.exec(data)[1]),
      );
    });
    const offline = ["gpu", "quic", "background-networking", "component-update", "sync"].map(
      (name) => `--disable-${name}`,
    );
    browser = await chromium.launch({ executablePath: CHROMIUM, args: [...offline, "--no-first-run"] });
    const page = await browser.newPage({ viewport: { width: 1200, height: 720 } });
    page.setDefaultTimeout(60_000);
    await prepare?.(page);
    // With a file: URI here, the workbench hangs without a word.
    const options = Object.entries(payload).map(([name, path]) => [name, `vscode-remote://${host}${path}`]);
    await page.goto(`http://${host}/?${new URLSearchParams({ folder, payload: JSON.stringify(options) })}`);
    return { page, close };
  } catch (error) {
    await close();
    throw error;
  }
}
