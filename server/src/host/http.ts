import { once } from "node:events";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { RequestOptions } from "node:https";
import { pipeline, type Readable } from "node:stream";
import { decode } from "../text/decode";
import { codeOf, Failure } from "./errors";
import { hostOf, proxyAgent } from "./proxy";

export type TlsOptions = Pick<RequestOptions, "ca" | "cert" | "key" | "servername" | "rejectUnauthorized">;

export interface Request {
  readonly headers?: Readonly<Record<string, string | string[]>>;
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

async function tlsOptions(url: URL, tls: TlsOptions = {}): Promise<RequestOptions> {
  const { checkServerIdentity } = await import("node:tls");
  return {
    ...tls,
    // Like kubectl, trust a configured CA that is not a root.
    allowPartialTrustChain: true,
    // Through a SOCKS proxy, an IP address would otherwise be checked as "localhost".
    checkServerIdentity: (_host, certificate) => checkServerIdentity(tls.servername ?? hostOf(url), certificate),
  };
}

async function exchange(url: URL, request: Request, signal: AbortSignal): Promise<Reply> {
  const { get } = url.protocol === "https:" ? await import("node:https") : await import("node:http");
  const { createGunzip } = await import("node:zlib");
  const agent = request.proxy ? await proxyAgent(request.proxy, url, signal, request.deadline) : false;
  const headers = { "user-agent": "kro-analyzer", "accept-encoding": "gzip", ...request.headers };
  const sent = get(url, { ...(await tlsOptions(url, request.tls)), agent, headers, signal });
  // Once the reply has begun, its stream reports the error too.
  sent.on("error", () => {});
  const [reply] = (await once(sent, "response", { signal })) as [IncomingMessage];
  const body = reply.headers["content-encoding"] === "gzip" ? pipeline(reply, createGunzip(), () => {}) : reply;
  return { status: reply.statusCode ?? 0, headers: reply.headers, body: await readText(body, request.maxBytes) };
}

export async function httpGet(url: URL, request: Request): Promise<Reply> {
  const timeout = AbortSignal.timeout(request.deadline);
  try {
    return await exchange(url, request, request.signal ? AbortSignal.any([request.signal, timeout]) : timeout);
  } catch (error) {
    if (timeout.aborted) throw new Failure("timeout", `The server did not answer within ${request.deadline / 1000} s.`);
    if (!request.proxy || error instanceof Failure || /CERT|SIGNATURE|SSL/.test(codeOf(error))) throw error;
    throw new Failure("unreachable", `The server could not be reached through the proxy (${codeOf(error)}).`);
  }
}
