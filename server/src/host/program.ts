import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { UserError } from "../text/user-error";
import { readText } from "./http";

export interface Program {
  readonly command: string;
  readonly args: readonly string[];
  readonly directory: string;
  readonly env: NodeJS.ProcessEnv;
  /** Whether it gets our standard input and our standard error. */
  readonly shares: { readonly input: boolean; readonly errors: boolean };
  readonly maxBytes: number;
  /** Ends the program and, unless it is on a terminal, all that it started. */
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

/** A program is often a script around the one that hangs, so its whole group goes. */
function end(child: ChildProcess, hasGroup: boolean): void {
  child.stdout?.destroy();
  try {
    if (hasGroup && child.pid) process.kill(-child.pid, "SIGKILL");
    else child.kill();
  } catch {
    // It has ended already.
  }
}

export async function runProgram({
  command,
  args,
  directory,
  env,
  shares,
  maxBytes,
  signal,
}: Program): Promise<ProgramResult> {
  // Node's own cannot start a .cmd or .bat file, which is what several cloud CLIs are on Windows.
  const { default: spawn } = await import("cross-spawn");
  // A group of its own would cut it off from the terminal, where it may prompt and where Ctrl-C ends it.
  const onTerminal = shares.input || (shares.errors && process.stderr.isTTY);
  const hasGroup = process.platform !== "win32" && !onTerminal;
  signal.throwIfAborted();
  const child = spawn(command, args, {
    cwd: directory,
    env,
    stdio: [shares.input ? "inherit" : "ignore", "pipe", shares.errors ? "inherit" : "ignore"],
    detached: hasGroup,
    windowsHide: !onTerminal,
  });
  // Ended within the abort itself, since our process may exit straight after.
  const stop = () => end(child, hasGroup);
  signal.addEventListener("abort", stop);
  try {
    const [[status, ended], output] = await Promise.all([
      once(child, "close", { signal }),
      readText(child.stdout as Readable, maxBytes),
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
