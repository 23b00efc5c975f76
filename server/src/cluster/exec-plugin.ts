import { basename } from "node:path";
import * as v from "valibot";
import { codeOf, Failure } from "../host/errors";
import { parseJson } from "./failures";
import type { ClusterHost } from "./limits";
import type { Credentials, ExecConfig } from "./target";

const MAX_OUTPUT_BYTES = 2 ** 20;
const HINT = "Run kubectl in a terminal to sign in or to see why, then refresh.";

const text = v.nullish(v.string(), "");
const ExecCredential = v.object({
  status: v.pipe(
    v.object({ token: text, clientCertificateData: text, clientKeyData: text, expirationTimestamp: text }),
    v.check((status) => Boolean(status.token || (status.clientCertificateData && status.clientKeyData))),
  ),
});

/** Runs a kubeconfig's credential plugin: one copy at a time, and again only when its credentials run out. */
export class ExecPlugin {
  private held?: { credentials: Credentials; expiresAt: number };
  private running?: Promise<Credentials>;

  constructor(
    private readonly config: ExecConfig,
    private readonly host: ClusterHost,
    private readonly lifetime: AbortSignal,
  ) {}

  /** Those that can be had without running the plugin. */
  get current(): Credentials | undefined {
    return this.held && this.host.clock.now() < this.held.expiresAt ? this.held.credentials : undefined;
  }

  async credentials(): Promise<Credentials> {
    if (this.current) return this.current;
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
    if (!parsed.success) throw new Failure("unauthorized", `${this.subject} printed no credentials. ${HINT}`);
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
    const { apiVersion, command, args, env, directory, cluster } = this.config;
    const info = { apiVersion, kind: "ExecCredential", spec: { interactive: false, cluster } };
    const deadline = this.host.deadlines.plugin;
    const timeout = AbortSignal.timeout(deadline);
    try {
      const { status, output } = await this.host.runProgram({
        command,
        args,
        // Never the workspace, where a launcher such as npx would find the workspace's own code.
        directory,
        env: { ...this.host.env, ...env, KUBERNETES_EXEC_INFO: JSON.stringify(info) },
        maxBytes: MAX_OUTPUT_BYTES,
        signal: AbortSignal.any([this.lifetime, timeout]),
      });
      if (status === 0) return output;
      const ending = typeof status === "number" ? `status ${status}` : status;
      throw new Failure("unauthorized", `${this.subject} failed (${ending}). ${HINT}`);
    } catch (error) {
      if (timeout.aborted)
        throw new Failure("timeout", `${this.subject} did not finish within ${deadline / 1000} s. ${HINT}`);
      if (error instanceof Failure) throw error;
      throw new Failure("other", `${this.subject} could not be started (${codeOf(error)}).`);
    }
  }
}
