import { isData } from "./data";
import { escapeControls } from "./yaml-text";

export const jsonText = (value: unknown): string => `${escapeControls(indented(value, "\n"))}\n`;

/** `JSON.stringify` refuses a `bigint`. */
function indented(value: unknown, margin: string): string {
  const inner = `${margin}  `;
  const block = (open: string, lines: string[], close: string) =>
    lines.length > 0 ? open + inner + lines.join(`,${inner}`) + margin + close : open + close;
  if (Array.isArray(value))
    return block(
      "[",
      value.map((item) => indented(item, inner)),
      "]",
    );
  if (!isData(value)) return typeof value === "bigint" ? String(value) : JSON.stringify(value);
  const members = Object.entries(value).map(([key, member]) => `${JSON.stringify(key)}: ${indented(member, inner)}`);
  return block("{", members, "}");
}
