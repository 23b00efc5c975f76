import type { Agent } from "node:http";
import { BlockList, isIP } from "node:net";
import type { ConnectionOptions } from "node:tls";
import { Failure } from "./errors";

const NEVER_PROXIED = ["localhost", "127.0.0.0/8", "::1"];

/** Without the brackets of an IPv6 address. */
export const hostOf = (url: URL): string => url.hostname.replace(/^\[|\]$/g, "");

function inSubnet(host: string, entry: string): boolean {
  const [address = "", bits] = entry.split("/");
  if (isIP(host) !== isIP(address)) return false;
  const [family, width] = isIP(host) === 6 ? (["ipv6", 128] as const) : (["ipv4", 32] as const);
  const prefix = Number(bits ?? width);
  if (!Number.isInteger(prefix) || prefix < 0 || prefix > width) return false;
  const subnet = new BlockList();
  subnet.addSubnet(address, prefix, family);
  return subnet.check(host, family);
}

function exempts(entry: string, url: URL): boolean {
  const host = hostOf(url);
  const [, name = entry, port] = /^\[(.*)\]:(\d+)$/.exec(entry) ?? /^([^:]*):(\d+)$/.exec(entry) ?? [];
  if (port && port !== (url.port || (url.protocol === "https:" ? "443" : "80"))) return false;
  if (name === "*") return true;
  if (isIP(host)) return inSubnet(host, name);
  const domain = name.replace(/^\*\./, ".");
  return domain.startsWith(".") ? host.endsWith(domain) : host === domain || host.endsWith(`.${domain}`);
}

/** The proxy that kubectl would take from the environment for `url`. */
export function proxyFromEnvironment(url: URL, env: NodeJS.ProcessEnv): string | undefined {
  const proxy = url.protocol === "https:" ? env.HTTPS_PROXY || env.https_proxy : env.HTTP_PROXY || env.http_proxy;
  const listed = (env.NO_PROXY || env.no_proxy || "").toLowerCase().match(/[^\s,]+/g) ?? [];
  if (!proxy || [...NEVER_PROXIED, ...listed].some((entry) => exempts(entry, url))) return undefined;
  return proxy.includes("://") ? proxy : `http://${proxy}`;
}

/** An agent for one request to `url`. */
export async function proxyAgent(
  proxy: string,
  url: URL,
  signal: AbortSignal,
  deadline: number,
  tlsFor: (name: string) => Promise<ConnectionOptions>,
): Promise<Agent> {
  if (!/^(https?|socks5h?):/.test(proxy) || !URL.canParse(proxy)) {
    throw new Failure("other", "The proxy's address is not an http, https or socks5 URL.");
  }
  if (proxy.startsWith("socks")) {
    const { SocksProxyAgent } = await import("socks-proxy-agent");
    // kubectl lets the proxy resolve the server's name, which this library calls socks5h.
    return new SocksProxyAgent(proxy.replace(/^socks5:/, "socks5h:"), { timeout: deadline });
  }
  const options = { ...(proxy.startsWith("https:") && (await tlsFor(hostOf(new URL(proxy))))), signal };
  if (url.protocol === "https:") return new (await import("https-proxy-agent")).HttpsProxyAgent(proxy, options);
  return new (await import("http-proxy-agent")).HttpProxyAgent(proxy, options);
}
