import type { Range } from "../text/range";
import { tokensOf } from "./tokens";

const QUOTED = String.raw`"(?:[^"\\]|\\[^])*"|'(?:[^']|'')*'`;

/** Where the quoted string or the flow collection begins that is still open at `offset`, or that ends on its line. */
export function openedBefore(text: string, offset: number): number | undefined {
  let outermost: number | undefined;
  let depth = 0;
  for (const { type, start, end } of tokensOf(text)) {
    if (start >= offset) break;
    if (type === "flow-map-start" || type === "flow-seq-start") outermost = depth++ === 0 ? start : outermost;
    else if (type === "flow-map-end" || type === "flow-seq-end") depth = Math.max(0, depth - 1);
    else if (depth === 0 && type.endsWith("quoted-scalar") && !text.slice(end, offset).includes("\n")) return start;
  }
  return depth > 0 ? outermost : undefined;
}

/**
 * kubectl lets a quoted string or a flow collection go on at any indentation, and YAML 1.2 does not. This gives the
 * text with the one at `start` on a single line of the same length.
 */
export function joinLines(text: string, start: number): { text: string; range: Range } | undefined {
  const part = new RegExp(String.raw`${QUOTED}|(?<=\s)#.*|[^\s"'[\]{},:][^\s[\]{},:]*|[^]`, "y");
  let depth = 0;
  let joined = "";
  part.lastIndex = start;
  do {
    const [found] = part.exec(text) ?? [];
    if (!found) return undefined;
    depth += Number(found === "[" || found === "{") - Number(found === "]" || found === "}");
    joined += found.startsWith("#") ? " ".repeat(found.length) : found;
  } while (depth > 0);
  const end = start + joined.length;
  if (!joined.includes("\n") || /^---/m.test(joined) || !/^[ \t]*(#|\r|\n|$)/.test(text.slice(end, end + 200)))
    return undefined;
  return { text: text.slice(0, start) + joined.replace(/[\r\n]/g, " ") + text.slice(end), range: { start, end } };
}
