import { dirname, join } from "node:path";
import { isMap, isSeq, parseAllDocuments } from "yaml";
import { Failure, FileError } from "../host/errors";
import type { Host } from "../host/host";
import { proxyFromEnvironment } from "../host/proxy";
import { digest } from "./disk-cache";
import { classifyError } from "./failures";

const MAX_REDIRECTS = 5;

export const isUrl = (location: string): boolean => /^https?:\/\//i.test(location);

export class HttpError extends Failure {
  constructor(readonly status: number) {
    super("other", `The server answered HTTP ${status}.`);
  }
}

export const failureOf = (error: unknown): string =>
  error instanceof FileError ? error.message : classifyError(error).problem.detail;

export interface PullOptions {
  /** Milliseconds for each request. */
  readonly deadline?: number;
  readonly maxBytes?: number;
}

export interface Pulled {
  /** As `printableUrl` gives it. */
  readonly url: string;
  readonly error?: string;
}

/** Where the download of `url` is kept, whether or not it has been pulled. */
export const pulledPath = (url: string, cacheDirectory: string): string =>
  join(cacheDirectory, "crds", `${digest(url)}.yaml`);

/** Without the user, password and query, where credentials go. It also takes text that is no valid URL. */
export function printableUrl(url: string): string {
  if (!URL.canParse(url) || !/^https?:/i.test(url)) return url.replace(/^(\w+:\/\/)?.*@/s, "$1").replace(/[?#].*/s, "");
  const { origin, pathname } = new URL(url);
  return origin + pathname;
}

function isOrListsCrd(node: unknown): boolean {
  if (!isMap(node)) return false;
  const items = node.get("items");
  return node.get("kind") === "CustomResourceDefinition" || (isSeq(items) && items.items.some(isOrListsCrd));
}

function httpUrl(text: string, from?: URL): URL {
  const url = URL.canParse(text, from?.href) ? new URL(text, from) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) throw new Failure("other", "Only http and https URLs can be pulled.");
  if (from?.protocol === "https:" && url.protocol === "http:")
    throw new Failure("other", "It redirects from https to http.");
  return url;
}

export async function download(host: Host, address: string, options: PullOptions): Promise<string> {
  const { deadline = 60_000, maxBytes = 32 * 2 ** 20 } = options;
  let url = httpUrl(address);
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const { status, headers, body } = await host.httpGet(url, {
      deadline,
      maxBytes,
      proxy: proxyFromEnvironment(url, host.env),
    });
    if (status === 200) return body;
    if (status < 300 || status >= 400 || !headers.location) throw new HttpError(status);
    url = httpUrl(headers.location, url);
  }
  throw new Failure("other", `It redirects more than ${MAX_REDIRECTS} times.`);
}

async function pull(host: Host, url: string, options: PullOptions): Promise<void> {
  const text = await download(host, url, options);
  const documents = parseAllDocuments(text, { uniqueKeys: false, prettyErrors: false });
  if (!documents.some(({ contents, errors }) => errors.length === 0 && isOrListsCrd(contents))) {
    throw new Failure(
      "other",
      "The reply holds no CustomResourceDefinition. Use the address of the raw file, not of a page.",
    );
  }
  const path = pulledPath(url, host.cacheDirectory);
  host.files.makeDirectory(dirname(path));
  host.files.write(path, text);
}

/** Gives a result for each URL, in order. One that fails keeps its earlier download. */
export async function pullSchemas(host: Host, urls: readonly string[], options: PullOptions = {}): Promise<Pulled[]> {
  const results: Pulled[] = [];
  for (const url of urls) {
    try {
      await pull(host, url, options);
      results.push({ url: printableUrl(url) });
    } catch (error) {
      results.push({
        url: printableUrl(url),
        error: failureOf(error),
      });
    }
  }
  return results;
}
