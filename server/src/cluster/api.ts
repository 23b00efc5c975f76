import { Failure } from "../host/errors";
import type { Reply } from "../host/http";
import { proxyFromEnvironment } from "../host/proxy";
import { type Signed, sign } from "./credentials";
import { ExecPlugin, type PluginCredentials } from "./exec-plugin";
import { classifyError, classifyReply, parseJson, type Verdict } from "./failures";
import type { ClusterHost } from "./limits";
import type { Target } from "./target";

const MAX_REPLY_BYTES = 128 * 2 ** 20;
const MAX_ATTEMPTS = 3;
const MAX_REDIRECTS = 10;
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

/** A 301 or 302 is not followed: it leads to a sign-in page, or to a schema with another hash than was asked for. */
function redirectOf({ status, headers: { location } }: Reply, from: URL): URL | undefined {
  if ((status !== 307 && status !== 308) || !location || !URL.canParse(location, from.href)) return undefined;
  const to = new URL(location, from);
  return to.protocol === "https:" || to.protocol === from.protocol ? to : undefined;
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
  readonly plugin?: ExecPlugin;

  constructor(
    private readonly target: Target,
    private readonly host: ClusterHost,
    private readonly lifetime: AbortSignal,
  ) {
    this.plugin = target.exec && new ExecPlugin(target.exec, host, lifetime);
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

  /** Whether the server still answers. Nobody asked for this, so it never starts a plugin, which may open a browser. */
  async isUp(): Promise<boolean> {
    try {
      const { status } = await this.send("/version", { signal: this.lifetime }, this.plugin?.current);
      return status < 500 && (status !== 401 || this.plugin !== undefined);
    } catch {
      return false;
    }
  }

  private async attempt(path: string, question: Question): Promise<Answer | Refusal> {
    try {
      const credentials = await this.plugin?.credentials();
      const reply = await this.send(path, question, credentials);
      const { status, body, headers } = reply;
      if (status === 304 && question.etag) return { json: undefined, etag: question.etag };
      const json = status === 200 ? parseJson(body) : undefined;
      if (json !== undefined) return { json, etag: headers.etag };
      if (status === 401) this.plugin?.forget(credentials);
      const retryAfter = retryAfterOf(reply, this.host.clock.now());
      return { ...classifyReply(path, status, body, this.target.renewal), status, retryAfter };
    } catch (error) {
      return classifyError(error);
    }
  }

  private async send(path: string, question: Question, credentials?: PluginCredentials): Promise<Reply> {
    // Joined as text, because a server behind a gateway has a path of its own.
    const asked = new URL(this.target.cluster.server + path);
    for (const [name, value] of Object.entries(question.query ?? {})) if (value) asked.searchParams.set(name, value);
    const signed = await sign(this.host, this.target, credentials);
    const unsigned = { tls: { ca: signed.tls?.ca, rejectUnauthorized: signed.tls?.rejectUnauthorized } };
    for (let url = asked, redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const isOwn = url.origin === asked.origin;
      const reply = await this.sendTo(url, question, isOwn ? signed : unsigned);
      if (!isOwn && (reply.status === 401 || reply.status === 403))
        throw new Failure("other", `The server redirects to ${url.origin}, which is not sent your credentials.`);
      const next = redirectOf(reply, url);
      if (!next) return reply;
      url = next;
    }
    throw new Failure("other", `The server redirects more than ${MAX_REDIRECTS} times.`);
  }

  private sendTo(url: URL, { accept, etag, signal }: Question, signed: Signed): Promise<Reply> {
    return this.host.httpGet(url, {
      ...signed,
      headers: {
        ...signed.headers,
        ...(etag && { "if-none-match": etag }),
        accept: accept ? `${accept},application/json` : "application/json",
      },
      proxy: this.target.cluster.proxyUrl ?? proxyFromEnvironment(url, this.host.env),
      deadline: this.host.deadlines.request,
      maxBytes: MAX_REPLY_BYTES,
      signal,
    });
  }
}
