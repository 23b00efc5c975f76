import { isIPv4, isIPv6 } from "node:net";
import { fromText } from "./conversions";
import { fail } from "./failure";
import { type Implementations, when } from "./implementation";
import { Boxed, isString, type Value } from "./values";

class Address extends Boxed {
  readonly typeName = "net.IP";

  constructor(
    readonly bits: bigint,
    readonly width: 32 | 128,
  ) {
    super();
  }

  /** The canonical text. The URL parser shortens an IPv6 address by the same rule as Go. */
  get identity(): string {
    if (this.width === 32) return [24n, 16n, 8n, 0n].map((shift) => (this.bits >> shift) & 255n).join(".");
    const groups = this.bits
      .toString(16)
      .padStart(32, "0")
      .replace(/.{4}(?!$)/g, "$&:");
    return new URL(`http://[${groups}]`).hostname.slice(1, -1);
  }
}

class Prefix extends Boxed {
  readonly typeName = "net.CIDR";

  constructor(
    readonly address: Address,
    readonly length: number,
  ) {
    super();
  }

  get identity(): string {
    return `${this.address.identity}/${this.length}`;
  }

  mask({ bits, width }: Address): Address {
    const hostBits = BigInt(width - this.length);
    return new Address((bits >> hostBits) << hostBits, width);
  }

  contains(other: Address): boolean {
    return other.width === this.address.width && this.mask(other).bits === this.mask(this.address).bits;
  }
}

const isAddress = (value: Value) => value instanceof Address;
const isPrefix = (value: Value) => value instanceof Prefix;

/** Kubernetes refuses a zone, and an IPv4 address mapped into IPv6. */
function readAddress(text: string): Address | undefined {
  if (isIPv4(text))
    return new Address(
      text.split(".").reduce((bits, part) => (bits << 8n) + BigInt(part), 0n),
      32,
    );
  if (!isIPv6(text) || text.includes("%")) return undefined;
  const halves = new URL(`http://[${text}]`).hostname.slice(1, -1).split("::");
  const [head = "", tail = ""] = halves.map((half) => half.replace(/(\w+):?/g, (_, group) => group.padStart(4, "0")));
  const bits = BigInt(`0x${head}${tail.padStart(32 - head.length, "0")}`);
  return bits >> 32n === 0xffffn ? undefined : new Address(bits, 128);
}

function readPrefix(text: string): Prefix | undefined {
  const [, written = "", length] = /^([^/]+)\/(0|[1-9]\d{0,2})$/.exec(text) ?? [];
  const address = readAddress(written);
  return address && Number(length) <= address.width ? new Prefix(address, Number(length)) : undefined;
}

const address = (text: string) => readAddress(text) ?? fail("The string is not an IP address.");
const prefix = (text: string) => readPrefix(text) ?? fail("The string is not a CIDR range.");
const includes = (outer: Prefix, inner: Prefix) => outer.length <= inner.length && outer.contains(inner.address);

const within = (ip: Address, ...ranges: string[]) => ranges.some((range) => prefix(range).contains(ip));
const UNSPECIFIED = ["0.0.0.0/32", "::/128"];
const LOOPBACK = ["127.0.0.0/8", "::1/128"];
const LINK_LOCAL = ["169.254.0.0/16", "fe80::/10"];
const NOT_GLOBAL = [...UNSPECIFIED, ...LOOPBACK, ...LINK_LOCAL, "224.0.0.0/4", "ff00::/8", "255.255.255.255/32"];

export const network: Implementations = {
  ip: [fromText("an IP address", readAddress), when([isPrefix], (range) => range.address)],
  isIP: [when([isString], (text) => readAddress(text) !== undefined)],
  "ip.isCanonical": [when([isString], (text) => address(text).identity === text)],
  family: [when([isAddress], ({ width }) => (width === 32 ? 4n : 6n))],
  isUnspecified: [when([isAddress], (ip) => within(ip, ...UNSPECIFIED))],
  isLoopback: [when([isAddress], (ip) => within(ip, ...LOOPBACK))],
  isLinkLocalUnicast: [when([isAddress], (ip) => within(ip, ...LINK_LOCAL))],
  isLinkLocalMulticast: [
    when([isAddress], (ip) => within(ip, "224.0.0.0/24") || ((ip.bits >> 112n) & 0xff0fn) === 0xff02n),
  ],
  isGlobalUnicast: [when([isAddress], (ip) => !within(ip, ...NOT_GLOBAL))],
  cidr: [when([isString], prefix)],
  isCIDR: [when([isString], (text) => readPrefix(text) !== undefined)],
  containsIP: [
    when([isPrefix, isAddress], (range, ip) => range.contains(ip)),
    when([isPrefix, isString], (range, text) => range.contains(address(text))),
  ],
  containsCIDR: [
    when([isPrefix, isPrefix], includes),
    when([isPrefix, isString], (range, text) => includes(range, prefix(text))),
  ],
  prefixLength: [when([isPrefix], ({ length }) => BigInt(length))],
  masked: [when([isPrefix], (range) => new Prefix(range.mask(range.address), range.length))],
  string: [when([isAddress], ({ identity }) => identity), when([isPrefix], ({ identity }) => identity)],
};
