import { resolve } from "node:path";
import { isatty } from "node:tty";
import { Clusters, clusterSource, existing, nodeHost, openWorkspace } from "../api";
import type { WorkspaceFlags } from "./flags";
import { print, progress, readInput, warn } from "./terminal";

export const host = nodeHost(warn);

/** The path that stands for standard input. */
export const STDIN = resolve("<stdin>");

export const pathOf = (argument: string): string => (argument === "-" ? STDIN : existing(host, argument));

export function clusters(): Clusters {
  const opened = new Clusters(host, { terminal: { canPrompt: isatty(0) } });
  // A credential plugin may run in a process group of its own, and would outlive us.
  process.once("exit", () => opened.dispose());
  process.once("SIGINT", () => process.exit(130));
  process.once("SIGTERM", () => process.exit(143));
  return opened;
}

/** The workspace around the files that a command works on. Standard input is read if it is among them or `others`. */
export async function open(flags: WorkspaceFlags, targets: readonly string[], others: readonly string[] = []) {
  const workspace = await openWorkspace(host, flags, targets, await clusterSource(host, clusters, flags));
  if ([...targets, ...others].includes(STDIN)) workspace.setText(STDIN, await readInput());
  const meter = progress("Downloading schema");
  workspace.catalogs.queue.onProgress = (done, total) => (done < total ? meter.step(done + 1, total) : meter.end());
  return workspace;
}

/** To a file, or to standard output. */
export const output = (path: string | undefined, text: string): void =>
  path === undefined ? print(text) : host.files.write(path, text);
