import { homedir } from "node:os";
import { join } from "node:path";
import { setImmediate, setTimeout } from "node:timers/promises";
import type { Clock, Host } from "./host";
import { httpGet } from "./http";
import { newKubeConfig } from "./kubernetes-client";
import { nodeFiles } from "./node-files";
import { git, runProgram } from "./program";
import { Tls } from "./tls";
import { watchFolder } from "./watch";

export const systemClock: Clock = {
  now: Date.now,
  sleep: (duration, signal) => setTimeout(duration, undefined, { signal }).catch(() => {}),
  nextTurn: () => setImmediate(),
  every(interval, action) {
    const timer = setInterval(action, interval).unref();
    return () => clearInterval(timer);
  },
};

export function nodeHost(warn: Host["warn"]): Host {
  const { env, platform } = process;
  const tls = new Tls(env);
  return {
    env,
    platform,
    homeDirectory: homedir(),
    cacheDirectory: join(env.XDG_CACHE_HOME || env.LOCALAPPDATA || join(homedir(), ".cache"), "kro-analyzer"),
    // The bundle that holds this code lies in `dist`.
    packageDirectory: join(__dirname, ".."),
    files: nodeFiles,
    clock: systemClock,
    git,
    httpGet: (url, request) => httpGet(url, request, tls),
    newKubeConfig,
    runProgram,
    watchFolder,
    warn,
  };
}
