import type { Reply } from "../host/http";
import { proxyFromEnvironment } from "../host/proxy";
import { ExecPlugin } from "./exec-plugin";
import { classifyError, classifyReply, parseJson, type Verdict } from "./failures";
import type { ClusterHost } from "./limits";
import type { Credentials, Target } from "./target";

const MAX_REPLY_BYTES = 128 * 2 ** 20;
const MAX_ATTEMPTS = 3;
const FIRST_WAIT = 250;
const LONGEST_WAIT = 5_000;
const MAX_IN_FLIGHT = 8;

export interface Question {
  readonly query?: Readonly<Record<string, string | undefined>>;
  readonly accept?: string;
  readonly etag?: string;
  readonly signal?: AbortSignal;
}

/** `json` is undefined when the question's `etag` still holds. */
export interface Answer {
  readonly problem?: undefined;
  readonly json: unknown;
  readonly etag?: string;
}

export interface Refusal extends Verdict {
  readonly status?: number;
  readonly retryAfter?: number;
}

function retryAfterOf({ headers }: Reply, now: number): number | undefined {
  const value = headers["retry-after"] ?? "";
  const wait = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - now;
  return Number.isNaN(wait) ? undefined : Math.max(wait, 0);
}

/** Like `Promise.all` over `items`, without flooding the server. */
export async function forEachLimited<Item>(items: readonly Item[], ask: (item: Item) => Promise<void>): Promise<void> {
  const queue = items.values();
  const work = async () => {
    for (const item of queue) await ask(item);
  };
  await Promise.all(Array.from({ length: MAX_IN_FLIGHT }, work));
}

/** Reads JSON from one API server as one user. */
export class Api {
  private readonly plugin?: ExecPlugin;

  constructor(
    private readonly target: Target,
    private readonly host: ClusterHost,
    private readonly lifetime: AbortSignal,
  ) {
    this.plugin = target.user.exec && new ExecPlugin(target.user.exec, host, lifetime);
  }

  /** Never rejects. */
  async get(path: string, question: Question = {}): Promise<Answer | Refusal> {
    const signal = question.signal ? AbortSignal.any([question.signal, this.lifetime]) : this.lifetime;
    for (let attempt = 1; ; attempt++) {
      const outcome = await this.attempt(path, { ...question, signal });
      if (!outcome.problem || signal.aborted || attempt === MAX_ATTEMPTS) return outcome;
      // A plugin's credentials can be revoked before they expire.
      if (outcome.status === 401 && this.plugin && attempt === 1) continue;
      const wait = outcome.retryAfter ?? FIRST_WAIT * attempt;
      if (!outcome.retryable || wait > LONGEST_WAIT) return outcome;
      await this.host.clock.sleep(wait, signal);
    }
  }

  get usesPlugin(): boolean {
    return this.plugin !== undefined;
  }

  /** Whether the server still answers. Nobody asked for this, so it never starts a plugin, which may open a browser. */
  async isUp(): Promise<boolean> {
    try {
      const { status } = await this.send(
        "/version",
        { signal: this.lifetime },
        this.plugin?.current ?? this.target.user,
      );
      return status < 500 && (status !== 401 || this.usesPlugin);
    } catch {
      return false;
    }
  }

  private async attempt(path: string, question: Question): Promise<Answer | Refusal> {
    try {
      const credentials = (await this.plugin?.credentials()) ?? this.target.user;
      const reply = await this.send(path, question, credentials);
      const { status, body, headers } = reply;
      if (status === 304 && question.etag) return { json: undefined, etag: question.etag };
      const json = status === 200 ? parseJson(body) : undefined;
      if (json !== undefined) return { json, etag: headers.etag };
      if (status === 401) this.plugin?.forget(credentials);
      const retryAfter = retryAfterOf(reply, this.host.clock.now());
      return { ...classifyReply(path, status, body), status, retryAfter };
    } catch (error) {
      return classifyError(error);
    }
  }

  private send(path: string, { query = {}, accept, etag, signal }: Question, credentials: Credentials): Promise<Reply> {
    const { cluster, user } = this.target;
    // Joined as text, because a server behind a gateway has a path of its own.
    const url = new URL(cluster.server + path);
    for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
    const { cert, key } = credentials;
    return this.host.httpGet(url, {
      headers: {
        ...user.headers,
        ...credentials.headers,
        ...(etag && { "if-none-match": etag }),
        accept: accept ? `${accept},application/json` : "application/json",
      },
      tls: { ca: cluster.ca, servername: cluster.serverName, rejectUnauthorized: !cluster.insecure, cert, key },
      proxy: cluster.proxy ?? proxyFromEnvironment(url, this.host.env),
      deadline: this.host.deadlines.request,
      maxBytes: MAX_REPLY_BYTES,
      signal,
    });
  }
}
