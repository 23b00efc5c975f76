import { isIPv6 } from "node:net";
import { fromText } from "./conversions";
import { type Implementations, when } from "./implementation";
import { Boxed, EntryMap, isString, type Value } from "./values";

/** Read by Go's rules. The WHATWG parser would drop a default port, lower the host's case and resolve `..`. */
class Url extends Boxed {
  readonly typeName = "kubernetes.URL";

  constructor(
    readonly identity: string,
    readonly parts: Readonly<Record<"scheme" | "host" | "path" | "query", string>>,
  ) {
    super();
  }
}

const isUrl = (value: Value) => value instanceof Url;
const hasBadEscape = (text: string) => /%(?![\da-f]{2})/i.test(text);
const decode = (text: string) => new URLSearchParams(`=${text.replace(/[+&]/g, encodeURIComponent)}`).get("") ?? "";

const USER = /^[\w.:~!$&'()*+,;=%@-]*$/;
const HOST = /^[\w.~!$&'()*+,;=:[\]<>"%\u0080-\uffff-]*$/;

function isHost(host: string): boolean {
  // Only what is not ASCII may be percent-encoded, and the percent sign itself.
  if (!HOST.test(host) || /%(?!25|[89a-f][\da-f])/i.test(host)) return false;
  if (!host.includes("[")) return !host.includes(":") || /:\d*$/.test(host);
  return isIPv6(/^\[([^%]*)(%25.+)?\](:\d*)?$/.exec(host)?.[1] ?? "");
}

/** `request` reads the text as an HTTP request's target: it must be absolute, and `#` is nothing special. */
function split(text: string, request: boolean): Url | undefined {
  const [, scheme = "", rest = "", query = ""] = /^(?:([a-z][a-z\d+.-]*):)?([^?]*)\??(.*)$/is.exec(text) ?? [];
  const url = (host: string, path: string) =>
    new Url(scheme.toLowerCase() + text.slice(scheme.length), {
      scheme: scheme.toLowerCase(),
      host: decode(host),
      path,
      query,
    });
  if ([...text].some((char) => char < " " || char === "\x7f")) return undefined;
  if (text === "*") return url("", text);
  if (!rest.startsWith("/")) return scheme ? url("", "") : undefined;
  const hasAuthority = scheme !== "" || (!request && !rest.startsWith("///"));
  const [, user = "", host = "", path = rest] = (hasAuthority && /^\/\/(?:([^/]*)@)?([^/]*)(.*)$/s.exec(rest)) || [];
  if (/^https?$/i.test(scheme) && /^[^[]*:.*:/.test(host)) return undefined;
  return USER.test(user) && isHost(host) && !hasBadEscape(user) && !hasBadEscape(path) ? url(host, path) : undefined;
}

function readUrl(text: string): Url | undefined {
  const [address = ""] = text.split("#");
  const fragment = text.slice(address.length);
  const url = split(text, true) && !hasBadEscape(fragment) ? split(address, false) : undefined;
  return url && new Url(url.identity + fragment, url.parts);
}

/** A path that is already well encoded stays as written. Any other is decoded and encoded afresh. */
function escapedPath(path: string): string {
  if (/^[\w.~!$&'()*+,;=:@[\]%/-]*$/.test(path)) return path;
  const percent = (char: string) =>
    `%${Buffer.from(char)
      .toString("hex")
      .toUpperCase()
      .replace(/..(?!$)/g, "$&%")}`;
  return decode(path).replace(/[^\w.~$&+,/:;=@-]/gu, percent);
}

function queryOf(query: string): Value {
  const sound = query.split("&").filter((pair) => !pair.includes(";") && !hasBadEscape(pair));
  const values = new Map<string, string[]>();
  for (const [name, value] of new URLSearchParams(`&${sound.join("&")}`)) {
    const list = values.get(name) ?? [];
    list.push(value);
    values.set(name, list);
  }
  return new EntryMap(values);
}

const getter = (read: (parts: Url["parts"]) => Value) => [when([isUrl], ({ parts }) => read(parts))];

export const urls: Implementations = {
  url: [fromText("an absolute URL or path", readUrl)],
  isURL: [when([isString], (text) => split(text, true) !== undefined)],
  getScheme: getter(({ scheme }) => scheme),
  getHost: getter(({ host }) => host),
  getHostname: getter(({ host }) => host.replace(/:\d*$/, "").replace(/^\[(.*)\]$/, "$1")),
  getPort: getter(({ host }) => /:(\d*)$/.exec(host)?.[1] ?? ""),
  getEscapedPath: getter(({ path }) => escapedPath(path)),
  getQuery: getter(({ query }) => queryOf(query)),
};
