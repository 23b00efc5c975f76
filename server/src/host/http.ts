import { once } from "node:events";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { pipeline, type Readable } from "node:stream";
import type { ConnectionOptions } from "node:tls";
import { decode } from "../text/decode";
import { codeOf, Failure } from "./errors";
import { hostOf, proxyAgent } from "./proxy";

export type TlsOptions = Pick<ConnectionOptions, "ca" | "cert" | "key" | "servername" | "rejectUnauthorized">;

export interface Secure {
  /** The options of a connection to a server whose certificate must be for `name`. */
  optionsFor(name: string, given: TlsOptions): Promise<ConnectionOptions>;
}

export interface Request {
  readonly headers?: Readonly<Record<string, string | string[]>>;
  /** `user:password`. */
  readonly auth?: string;
  readonly tls?: TlsOptions;
  readonly proxy?: string;
  /** Milliseconds for the whole exchange. */
  readonly deadline: number;
  readonly maxBytes: number;
  readonly signal?: AbortSignal;
}

export interface Reply {
  readonly status: number;
  readonly headers: IncomingHttpHeaders;
  readonly body: string;
}

export async function readText(stream: Readable, maxBytes: number): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > maxBytes) throw new Failure("other", `The reply is larger than ${maxBytes / 2 ** 20} MB.`);
    chunks.push(chunk);
  }
  return decode(Buffer.concat(chunks));
}

async function exchange(url: URL, request: Request, tls: Secure, signal: AbortSignal): Promise<Reply> {
  const isSecure = url.protocol === "https:";
  const { get } = isSecure ? await import("node:https") : await import("node:http");
  const { createGunzip } = await import("node:zlib");
  const { proxy, auth, deadline, tls: given = {} } = request;
  // Like kubectl, trust for a proxy whatever is trusted for the server.
  const agent = proxy ? await proxyAgent(proxy, url, signal, deadline, (name) => tls.optionsFor(name, given)) : false;
  const headers = { "user-agent": "kro-analyzer", "accept-encoding": "gzip", ...request.headers };
  const secure = isSecure ? await tls.optionsFor(given.servername ?? hostOf(url), given) : {};
  const sent = get(url, { ...secure, agent, auth, headers, signal });
  // A proxy's refusal would otherwise be passed on as the server's reply.
  sent.on("proxyConnect", ({ statusCode }) => {
    if (statusCode === 200) return;
    sent.emit("error", new Failure("unreachable", `The proxy refused the connection (HTTP ${statusCode}).`));
    sent.destroy();
  });
  // Once the reply has begun, its stream reports the error too.
  sent.on("error", () => {});
  const [reply] = (await once(sent, "response", { signal })) as [IncomingMessage];
  const body = reply.headers["content-encoding"] === "gzip" ? pipeline(reply, createGunzip(), () => {}) : reply;
  return { status: reply.statusCode ?? 0, headers: reply.headers, body: await readText(body, request.maxBytes) };
}

export async function httpGet(url: URL, request: Request, tls: Secure): Promise<Reply> {
  const timeout = AbortSignal.timeout(request.deadline);
  try {
    return await exchange(url, request, tls, request.signal ? AbortSignal.any([request.signal, timeout]) : timeout);
  } catch (error) {
    if (timeout.aborted) throw new Failure("timeout", `The server did not answer within ${request.deadline / 1000} s.`);
    if (!request.proxy || error instanceof Failure || /CERT|SIGNATURE|SSL/.test(codeOf(error))) throw error;
    throw new Failure("unreachable", `The server could not be reached through the proxy (${codeOf(error)}).`);
  }
}
