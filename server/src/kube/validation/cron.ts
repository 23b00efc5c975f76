import type { Form } from "./forms";

interface Unit {
  readonly least: number;
  readonly most: number;
  readonly names?: readonly string[];
}

const UNITS: readonly Unit[] = [
  { least: 0, most: 59 },
  { least: 0, most: 23 },
  { least: 1, most: 31 },
  { least: 1, most: 12, names: "jan feb mar apr may jun jul aug sep oct nov dec".split(" ") },
  { least: 0, most: 6, names: "sun mon tue wed thu fri sat".split(" ") },
];

function isSpan(text: string, { least, most, names = [] }: Unit): boolean {
  const [span = "", step = "1", extra] = text.toLowerCase().split("/");
  if (extra !== undefined || !/^\+?0*[1-9]\d*$/.test(step)) return false;
  if (/^[*?](-|$)/.test(span)) return true;
  const ends = span
    .split("-")
    .map((end) => (names.includes(end) ? names.indexOf(end) + least : /^\+?\d+$/.test(end) ? Number(end) : -1));
  const [from = -1, to = from] = ends;
  return ends.length <= 2 && least <= from && from <= to && to <= most;
}

export const SCHEDULE: Form = {
  words: "a cron schedule of five fields, such as `0 3 * * 1-5`, or one such as `@daily`, with no time zone",
  test(text) {
    if (text.startsWith("@")) {
      return /^@(yearly|annually|monthly|weekly|daily|midnight|hourly|every [-+]?(0|([\d.]+([nu\u00b5\u03bcm]?s|m|h))+))$/.test(
        text,
      );
    }
    const fields = text.trim().split(/\s+/);
    const fits = (unit: Unit, at: number) => fields[at]?.split(",").every((span) => !span || isSpan(span, unit));
    return fields.length === UNITS.length && UNITS.every(fits);
  },
};
