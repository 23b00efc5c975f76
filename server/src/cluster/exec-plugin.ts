import { basename } from "node:path";
import type { User } from "@kubernetes/client-node";
import * as v from "valibot";
import { codeOf, Failure } from "../host/errors";
import { findProgram } from "../host/find-program";
import { parseJson } from "./failures";
import type { ClusterHost } from "./limits";
import { requireAllowed } from "./plugin-policy";
import { type ExecConfig, toBase64 } from "./target";

const MAX_OUTPUT_BYTES = 2 ** 20;
const HINT = "Run kubectl in a terminal to sign in or to see why, then refresh.";

export type PluginCredentials = Pick<User, "token" | "certData" | "keyData">;

const text = v.nullish(v.string(), "");
const ExecCredential = v.object({
  status: v.pipe(
    v.object({ token: text, clientCertificateData: text, clientKeyData: text, expirationTimestamp: text }),
    v.check((status) => Boolean(status.token || (status.clientCertificateData && status.clientKeyData))),
  ),
});

/** Runs a kubeconfig's credential plugin: one copy at a time, and again only when its credentials run out. */
export class ExecPlugin {
  private held?: { credentials: PluginCredentials; expiresAt: number };
  private running?: Promise<PluginCredentials>;
  /** Whether this run has kept a question waiting, as a sign-in in the browser does. */
  private slow = false;
  /** Why a slow run failed. It stands until `reset`, so that no browser opens unasked again and again. */
  private abandoned?: unknown;

  constructor(
    private readonly config: ExecConfig,
    private readonly host: ClusterHost,
    private readonly lifetime: AbortSignal,
  ) {}

  /** Those that can be had without running the plugin. */
  get current(): PluginCredentials | undefined {
    return this.held && this.host.clock.now() < this.held.expiresAt ? this.held.credentials : undefined;
  }

  /** Without a terminal a question gives up before the plugin does, and a later one takes what it printed. */
  async credentials(): Promise<PluginCredentials> {
    if (this.current) return this.current;
    if (this.abandoned) throw this.abandoned;
    this.running ??= this.start();
    if (this.host.terminal) return this.running;
    const patience = AbortSignal.timeout(this.host.deadlines.patience);
    const gaveUp = new Promise<undefined>((resolve) => patience.addEventListener("abort", () => resolve(undefined)));
    const credentials = await Promise.race([this.running, gaveUp]);
    if (credentials) return credentials;
    this.slow = true;
    throw new Failure("timeout", `${this.subject} is still running. It may be waiting for you to sign in.`);
  }

  /** Takes the refused credentials, so that several refusals of the same ones cause one new run. */
  forget(refused: PluginCredentials | undefined): void {
    if (this.held?.credentials === refused) this.held = undefined;
  }

  /** The user has asked for another try. */
  reset(): void {
    this.abandoned = undefined;
  }

  private get subject(): string {
    return `The credential plugin ${basename(this.config.command)}`;
  }

  private async start(): Promise<PluginCredentials> {
    this.slow = false;
    try {
      return this.hold(await this.run());
    } catch (error) {
      if (this.slow) this.abandoned = error;
      throw error;
    } finally {
      this.running = undefined;
    }
  }

  private hold(output: string): PluginCredentials {
    const parsed = v.safeParse(ExecCredential, parseJson(output));
    if (!parsed.success) throw new Failure("unauthorized", `${this.subject} printed no credentials. ${HINT}`);
    const { token, clientCertificateData, clientKeyData, expirationTimestamp } = parsed.output.status;
    const credentials = { token, certData: toBase64(clientCertificateData), keyData: toBase64(clientKeyData) };
    this.held = { credentials, expiresAt: Date.parse(expirationTimestamp) || Infinity };
    return credentials;
  }

  private program(): string {
    const { command, installHint } = this.config;
    const program = findProgram(this.host, command);
    if (!program) throw new Failure("other", `${this.subject} was not found. ${installHint}`.trim());
    requireAllowed(this.host, program);
    return program;
  }

  private async run(): Promise<string> {
    const { apiVersion, args, env, directory, cluster, interactiveMode } = this.config;
    const { terminal, deadlines } = this.host;
    const command = this.program();
    const interactive = interactiveMode !== "Never" && terminal?.canPrompt === true;
    if (interactiveMode === "Always" && !interactive)
      throw new Failure("unauthorized", `${this.subject} needs a terminal, because its \`interactiveMode\` is Always.`);
    const info = { apiVersion, kind: "ExecCredential", spec: { interactive, cluster } };
    const timeout = AbortSignal.timeout(deadlines.plugin);
    try {
      const { status, output } = await this.host.runProgram({
        command,
        args,
        // Never the workspace, where a launcher such as npx would find the workspace's own code.
        directory,
        env: { ...this.host.env, ...env, KUBERNETES_EXEC_INFO: JSON.stringify(info) },
        shares: { input: interactive, errors: terminal !== undefined },
        maxBytes: MAX_OUTPUT_BYTES,
        signal: AbortSignal.any([this.lifetime, timeout]),
      });
      if (status === 0) return output;
      const ending = typeof status === "number" ? `status ${status}` : status;
      throw new Failure("unauthorized", `${this.subject} failed (${ending}). ${HINT}`);
    } catch (error) {
      if (timeout.aborted)
        throw new Failure("timeout", `${this.subject} did not finish within ${deadlines.plugin / 1000} s. ${HINT}`);
      if (error instanceof Failure) throw error;
      throw new Failure("other", `${this.subject} could not be started (${codeOf(error)}).`);
    }
  }
}
