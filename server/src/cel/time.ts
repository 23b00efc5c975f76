/** Durations and timestamps are counts of nanoseconds, the latter since 1970. */
export const SECOND = 1_000_000_000n;
export const MINUTE = 60n * SECOND;
export const HOUR = 60n * MINUTE;
export const MILLISECOND = 1_000_000n;

const UNITS: Readonly<Record<string, bigint>> = {
  ns: 1n,
  us: 1000n,
  µs: 1000n,
  μs: 1000n,
  ms: MILLISECOND,
  s: SECOND,
  m: MINUTE,
  h: HOUR,
};

/** Reads Go's notation, such as `1h30m` or `-1.5s`. */
export function parseDuration(text: string): bigint | undefined {
  const body = text.replace(/^[-+]/, "");
  if (body === "0") return 0n;
  let total = 0n;
  let read = 0;
  for (const [term, whole = "", fraction = "", unit = ""] of body.matchAll(
    /(\d*)(?:\.(\d*))?(ns|[u\u00b5\u03bcm]s|[smh])/gy,
  )) {
    if (whole + fraction === "") return undefined;
    total += (BigInt(whole + fraction) * (UNITS[unit] ?? 0n)) / 10n ** BigInt(fraction.length);
    read += term.length;
  }
  if (text.startsWith("-")) total = -total;
  return read > 0 && read === body.length && BigInt.asIntN(64, total) === total ? total : undefined;
}

export const FIRST_TIMESTAMP = -62135596800n * SECOND;

/** CEL's timestamps run from the year 1 to the year 9999. */
export const inTimestampRange = (nanos: bigint): boolean => nanos >= FIRST_TIMESTAMP && nanos < 253402300800n * SECOND;

const RFC_3339 = /^(\d{4}-\d\d-\d\d)T(\d\d?)(:\d\d:\d\d)(?:[.,](\d+))?(?:Z|([-+])([01]\d|2[0-4]):([0-5]\d|60))$/;

/** `offset` is the minutes east of UTC that the text was written in. */
export function parseTimestamp(text: string): { nanos: bigint; offset: number } | undefined {
  const [, date, hour = "", rest, fraction = "", sign, hours = 0, minutes = 0] = RFC_3339.exec(text) ?? [];
  const local = `${date}T${hour.padStart(2, "0")}${rest}.000Z`;
  const time = new Date(local);
  // Date would roll 30 February over into March.
  if (time.toJSON() !== local) return undefined;
  const offset = (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes));
  const nanos =
    BigInt(time.getTime()) * MILLISECOND + BigInt(fraction.slice(0, 9).padEnd(9, "0")) - BigInt(offset) * MINUTE;
  return inTimestampRange(nanos) ? { nanos, offset } : undefined;
}
