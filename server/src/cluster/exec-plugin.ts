import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { basename } from "node:path";
import * as v from "valibot";
import { codeOf, Failure, parseJson } from "./failures";
import { readText } from "./http";
import type { Surroundings } from "./surroundings";
import type { Credentials, ExecConfig } from "./target";

const MAX_OUTPUT_BYTES = 2 ** 20;
const HINT = "Run kubectl in a terminal to sign in or to see why, then refresh.";
const hasProcessGroups = process.platform !== "win32";

const text = v.nullish(v.string(), "");
const ExecCredential = v.object({
  status: v.pipe(
    v.object({ token: text, clientCertificateData: text, clientKeyData: text, expirationTimestamp: text }),
    v.check((status) => Boolean(status.token || (status.clientCertificateData && status.clientKeyData))),
  ),
});

/** A plugin is often a script around the program that hangs, so its whole group goes. */
function end(child: ChildProcess): void {
  child.stdout?.destroy();
  try {
    if (hasProcessGroups && child.pid) process.kill(-child.pid, "SIGKILL");
    else child.kill();
  } catch {
    // It has ended already.
  }
}

/** Runs a kubeconfig's credential plugin: one copy at a time, and again only when its credentials run out. */
export class ExecPlugin {
  private held?: { credentials: Credentials; expiresAt: number };
  private running?: Promise<Credentials>;

  constructor(
    private readonly config: ExecConfig,
    private readonly surroundings: Surroundings,
    private readonly lifetime: AbortSignal,
  ) {}

  async credentials(): Promise<Credentials> {
    if (this.held && this.surroundings.clock.now() < this.held.expiresAt) return this.held.credentials;
    this.running ??= this.obtain().finally(() => {
      this.running = undefined;
    });
    return this.running;
  }

  /** Takes the refused credentials, so that several refusals of the same ones cause one new run. */
  forget(refused: Credentials): void {
    if (this.held?.credentials === refused) this.held = undefined;
  }

  private get subject(): string {
    return `The credential plugin ${basename(this.config.command)}`;
  }

  private async obtain(): Promise<Credentials> {
    const parsed = v.safeParse(ExecCredential, parseJson(await this.run()));
    if (!parsed.success) throw new Failure("forbidden", `${this.subject} printed no credentials. ${HINT}`);
    const { token, clientCertificateData, clientKeyData, expirationTimestamp } = parsed.output.status;
    const credentials: Credentials = {
      headers: token ? { authorization: `Bearer ${token}` } : {},
      cert: clientCertificateData || undefined,
      key: clientKeyData || undefined,
    };
    this.held = { credentials, expiresAt: Date.parse(expirationTimestamp) || Infinity };
    return credentials;
  }

  private async run(): Promise<string> {
    const { spawn } = await import("node:child_process");
    const { apiVersion, command, args, env, directory, cluster } = this.config;
    const info = { apiVersion, kind: "ExecCredential", spec: { interactive: false, cluster } };
    const deadline = this.surroundings.deadlines.plugin;
    const timeout = AbortSignal.timeout(deadline);
    this.lifetime.throwIfAborted();
    const child = spawn(command, args, {
      // Never the workspace, where a launcher such as npx would find the workspace's own code.
      cwd: directory,
      env: { ...this.surroundings.env, ...env, KUBERNETES_EXEC_INFO: JSON.stringify(info) },
      stdio: ["ignore", "pipe", "ignore"],
      detached: hasProcessGroups,
      windowsHide: true,
    });
    // Ended within the abort itself, since the process may exit straight after disposing.
    const stop = () => end(child);
    this.lifetime.addEventListener("abort", stop);
    try {
      const closed = once(child, "close", { signal: timeout });
      const [[status, signal], output] = await Promise.all([closed, readText(child.stdout, MAX_OUTPUT_BYTES)]);
      if (status !== 0)
        throw new Failure("forbidden", `${this.subject} failed (${signal ?? `status ${status}`}). ${HINT}`);
      return output;
    } catch (error) {
      stop();
      if (timeout.aborted)
        throw new Failure("timeout", `${this.subject} did not finish within ${deadline / 1000} s. ${HINT}`);
      if (error instanceof Failure) throw error;
      throw new Failure("other", `${this.subject} could not be started (${codeOf(error)}).`);
    } finally {
      this.lifetime.removeEventListener("abort", stop);
    }
  }
}
