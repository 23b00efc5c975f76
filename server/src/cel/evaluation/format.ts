import { type Clause, parseFormat } from "../format-string";
import { compareText, numeric } from "./compare";
import { fixedText, plainText, scientificText } from "./doubles";
import { fail, spend, spendOnText } from "./failure";
import { secondsText, timestampText } from "./times";
import {
  isBool,
  isBytes,
  isDouble,
  isDuration,
  isList,
  isMap,
  isString,
  isTimestamp,
  type List,
  TypeValue,
  typeName,
  type Value,
} from "./values";

/** Values beyond the last clause are ignored, as in cel-go. */
export function format(template: string, values: List): string {
  const parsed = parseFormat(template);
  if ("fault" in parsed) return fail(parsed.fault);
  let used = 0;
  const texts = parsed.parts.map((part) => {
    if (typeof part === "string") return part;
    const value = values[used++];
    if (value === undefined) return fail("The format string takes more values than the list has.");
    const text = clauseText(part, value) ?? fail(`\`%${part.verb}\` cannot format a value of type ${typeName(value)}.`);
    spendOnText(text.length);
    return text;
  });
  return texts.join("");
}

function clauseText({ verb, precision }: Clause, value: Value): string | undefined {
  const number = numeric(value);
  const whole = typeof number === "bigint" ? number : undefined;
  switch (verb) {
    case "s":
      return valueText(value);
    case "d":
      return number === undefined ? undefined : valueText(value);
    case "f":
    case "e":
      if (number === undefined) return undefined;
      spend(precision);
      if (!Number.isFinite(Number(number))) return String(number);
      return (verb === "f" ? fixedText : scientificText)(Number(number), precision);
    case "b":
      return isBool(value) ? String(Number(value)) : whole?.toString(2);
    case "o":
      return whole?.toString(8);
    default: {
      const hex = isString(value) || isBytes(value) ? Buffer.from(value).toString("hex") : whole?.toString(16);
      return verb === "X" ? hex?.toUpperCase() : hex;
    }
  }
}

function valueText(value: Value): string {
  spend(1);
  if (isString(value) || isBytes(value)) {
    spendOnText(value.length);
    return isString(value) ? value : Buffer.from(value).toString();
  }
  if (isDouble(value) && Number.isFinite(value)) return plainText(value);
  if (value === null || isBool(value) || numeric(value) !== undefined) return String(value);
  if (isDuration(value)) return secondsText(value);
  if (isTimestamp(value)) return timestampText(value, 0);
  if (value instanceof TypeValue) return value.identity;
  if (isList(value)) return `[${value.map(valueText).join(", ")}]`;
  if (!isMap(value)) return fail(`\`%s\` cannot format a value of type ${typeName(value)}.`);
  const entries = Array.from(value.entries(), ([key, item]) => ({ key: valueText(key), item: valueText(item) }));
  entries.sort((a, b) => compareText(a.key, b.key));
  return `{${entries.map(({ key, item }) => `${key}: ${item}`).join(", ")}}`;
}
