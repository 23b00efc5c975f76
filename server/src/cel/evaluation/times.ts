import { HOUR, MILLISECOND, MINUTE, SECOND } from "../time";
import { plainText } from "./doubles";
import { fail, spend } from "./failure";
import { type Implementation, type Implementations, when } from "./implementation";
import { type Duration, isDuration, isString, isTimestamp, type Timestamp } from "./values";

const remainder = (nanos: bigint, unit: bigint) => ((nanos % unit) + unit) % unit;

export const epochSeconds = ({ nanos }: Timestamp): bigint => (nanos - remainder(nanos, SECOND)) / SECOND;

/** A date whose UTC fields are the clock's reading at that many minutes east of UTC. */
function clockAt({ nanos }: Timestamp, offset: number): Date {
  return new Date(Number((nanos - remainder(nanos, MILLISECOND)) / MILLISECOND) + offset * 60_000);
}

/** `.5` for half a unit, and nothing for none. */
export function fractionText(nanos: bigint, unit: bigint): string {
  return `.${String(unit + remainder(nanos, unit)).slice(1)}`.replace(/\.?0*$/, "");
}

/** RFC 3339, with as many decimals as it needs. */
export function timestampText(time: Timestamp, offset: number): string {
  const clock = clockAt(time, offset).toISOString().slice(0, -5);
  const zone = new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16);
  return clock + fractionText(time.nanos, SECOND) + (offset === 0 ? "Z" : (offset < 0 ? "-" : "+") + zone);
}

export const secondsText = ({ nanos }: Duration): string =>
  `${plainText(Number(nanos / SECOND) + Number(nanos % SECOND) / 1e9)}s`;

function offsetIn(zone: string, time: Timestamp): number {
  const written = /^[-+]?\d+:\d+$/.test(zone) ? zone : namedOffset(zone || "UTC", time);
  const [hours = 0, minutes = 0, seconds = 0] = written.split(":").map((part) => Math.abs(Number(part)));
  return (written.startsWith("-") ? -1 : 1) * (hours * 60 + minutes + seconds / 60);
}

function namedOffset(timeZone: string, time: Timestamp): string {
  spend(500);
  try {
    const text = new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" }).format(clockAt(time, 0));
    return text.slice(text.indexOf("GMT") + 3);
  } catch {
    return fail("That is not a time zone, such as `Europe/Paris` or `+02:00`.");
  }
}

function getter(read: (clock: Date) => number, unit?: bigint): Implementation[] {
  return [
    when([isTimestamp], (time) => BigInt(read(clockAt(time, 0)))),
    when([isTimestamp, isString], (time, zone) => BigInt(read(clockAt(time, offsetIn(zone, time))))),
    when([isDuration], ({ nanos }) => unit && nanos / unit),
  ];
}

export const times: Implementations = {
  getFullYear: getter((clock) => clock.getUTCFullYear()),
  getMonth: getter((clock) => clock.getUTCMonth()),
  getDayOfYear: getter((clock) => (clock.getTime() - new Date(clock).setUTCMonth(0, 1)) / 86_400_000),
  getDayOfMonth: getter((clock) => clock.getUTCDate() - 1),
  getDate: getter((clock) => clock.getUTCDate()),
  getDayOfWeek: getter((clock) => clock.getUTCDay()),
  getHours: getter((clock) => clock.getUTCHours(), HOUR),
  getMinutes: getter((clock) => clock.getUTCMinutes(), MINUTE),
  getSeconds: getter((clock) => clock.getUTCSeconds(), SECOND),
  getMilliseconds: getter((clock) => clock.getUTCMilliseconds(), MILLISECOND),
};
