import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { UserError } from "../text/user-error";
import { readText } from "./http";

export interface Program {
  readonly command: string;
  readonly args: readonly string[];
  readonly directory: string;
  readonly env: NodeJS.ProcessEnv;
  readonly maxBytes: number;
  /** Ends the program, and all that it started. */
  readonly signal: AbortSignal;
}

export interface ProgramResult {
  /** Its exit status, or the signal that ended it. */
  readonly status: number | string;
  readonly output: string;
}

export interface GitResult {
  readonly status: number | null;
  readonly stdout: Buffer;
  readonly stderr: string;
}

const hasProcessGroups = process.platform !== "win32";

/** A program is often a script around the one that hangs, so its whole group goes. */
function end(child: ChildProcess): void {
  child.stdout?.destroy();
  try {
    if (hasProcessGroups && child.pid) process.kill(-child.pid, "SIGKILL");
    else child.kill();
  } catch {
    // It has ended already.
  }
}

export async function runProgram({ command, args, directory, env, maxBytes, signal }: Program): Promise<ProgramResult> {
  const { spawn } = await import("node:child_process");
  signal.throwIfAborted();
  const child = spawn(command, args, {
    cwd: directory,
    env,
    stdio: ["ignore", "pipe", "ignore"],
    detached: hasProcessGroups,
    windowsHide: true,
  });
  // Ended within the abort itself, since our process may exit straight after.
  const stop = () => end(child);
  signal.addEventListener("abort", stop);
  try {
    const [[status, ended], output] = await Promise.all([
      once(child, "close", { signal }),
      readText(child.stdout, maxBytes),
    ]);
    return { status: ended ?? status, output };
  } catch (error) {
    stop();
    throw error;
  } finally {
    signal.removeEventListener("abort", stop);
  }
}

export async function git(directory: string, args: readonly string[], input?: string): Promise<GitResult> {
  const { spawnSync } = await import("node:child_process");
  // A repository's own configuration can name a monitor for git to run.
  const all = ["-C", directory, "-c", "core.fsmonitor=false", ...args];
  const { error, status, stdout, stderr } = spawnSync("git", all, { input, maxBuffer: 1024 ** 3 });
  if (error) throw new UserError(`Cannot run git: ${error.message}`);
  return { status, stdout, stderr: stderr.toString().trim() };
}
