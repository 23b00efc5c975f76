// Real VS Code for the whole run: code-server from CODE_SERVER_PREFIX, shown in the Chromium that CHROMIUM names.
import { execFileSync, spawn } from "node:child_process";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const { CODE_SERVER_PREFIX: prefix, CHROMIUM } = process.env;

export const VSIX = fileURLToPath(new URL("../../kro-analyzer.vsix", import.meta.url));

export const USER_SETTINGS = JSON.stringify({
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.colorTheme": "Dark Modern",
  "editor.minimap.enabled": false,
  "chat.disableAIFeatures": true,
  "telemetry.telemetryLevel": "off",
  "files.autoSave": "off",
  "git.enabled": false,
  "remote.autoForwardPorts": false,
  "typescript.disableAutomaticTypeAcquisition": true,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
});

const disabled = (...names) => names.map((name) => `--disable-${name}`);

/** The launcher in `bin` takes whichever Node is on PATH, so the entry point is started with the prefix's own. */
function command(home, args) {
  const paths = ["--user-data-dir", join(home, "data"), "--extensions-dir", join(home, "extensions")];
  const entry = join(prefix, "share/code-server/out/node/entry.js");
  return [join(prefix, "bin/node"), [entry, ...paths, "--config", join(home, "config.yaml"), ...args]];
}

const addressOf = (server) =>
  new Promise((resolve, reject) => {
    server.on("exit", () => reject(new Error("code-server ended before it listened")));
    server.stdout.on("data", (data) => {
      const found = /on http:\/\/([\d.:]+)/.exec(data);
      if (found) resolve(found[1]);
    });
  });

export async function setup(project) {
  if (!prefix) return;
  const home = realpathSync(mkdtempSync(join(tmpdir(), "kro-editor-")));
  const env = {
    ...process.env,
    HOME: home,
    KUBECONFIG: join(home, "kubeconfig"),
    XDG_CACHE_HOME: join(home, "cache"),
    EXTENSIONS_GALLERY: "{}",
  };
  execFileSync(...command(home, ["--install-extension", VSIX]), { env });
  mkdirSync(join(home, "data/User"), { recursive: true });
  writeFileSync(join(home, "data/User/settings.json"), USER_SETTINGS);
  const flags = [
    "--bind-addr",
    "127.0.0.1:0",
    "--auth",
    "none",
    // A closed window's extensions would otherwise run on for hours.
    "--reconnection-grace-time=5",
    ...disabled("telemetry", "update-check", "proxy", "workspace-trust"),
  ];
  const server = spawn(...command(home, flags), { env, stdio: ["ignore", "pipe", "ignore"], detached: true });
  const kill = () => server.exitCode === null && process.kill(-server.pid, "SIGKILL");
  // An interrupted run has no teardown.
  process.once("exit", kill);
  let browser;
  const stop = async () => {
    await browser?.close();
    process.off("exit", kill);
    kill();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  };
  try {
    const address = await addressOf(server);
    const args = [...disabled("gpu", "quic", "background-networking", "component-update", "sync"), "--no-first-run"];
    browser = await chromium.launchServer({ executablePath: CHROMIUM, args, host: "127.0.0.1" });
    project.provide("editor", { home, address, browser: browser.wsEndpoint() });
    return stop;
  } catch (error) {
    await stop();
    throw error;
  }
}
