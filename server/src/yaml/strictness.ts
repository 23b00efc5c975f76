import { replace } from "../text/edit";
import type { Fix } from "../text/finding";
import { lineEnd } from "../text/lines";
import { code } from "../text/words";
import { leadingObjects } from "./json-stream";
import type { YamlFile } from "./parse";
import type { SyntaxProblem } from "./problems";
import { tokensOf } from "./tokens";

interface Refused extends SyntaxProblem {
  readonly fixes?: readonly Fix[];
}

/** What kubectl refuses, though its meaning is plain and the tree holds it. */
export function* refusedByKubectl({ text, damage }: YamlFile): Generator<Refused> {
  const objects = leadingObjects(text);
  const invalid = objects.findIndex(({ valid }) => !valid);
  const count = invalid < 0 ? objects.length : invalid;
  const jsonEnd = objects[count - 1]?.end ?? 0;
  const yamlStart = text.length - text.slice(jsonEnd).replace(/^[ \t\r\n]+/, "").length;
  // After one object kubectl may still turn to YAML, but then it needs `---` between documents.
  if ((count > 1 && yamlStart < text.length) || objects.length > count + 1) {
    const range = { start: yamlStart, end: Math.min(lineEnd(text, yamlStart), objects[count]?.end ?? text.length) };
    const message = "kubectl reads this file as a stream of JSON objects, and what starts here is not valid JSON.";
    if (damage.length === 0) yield { range, message };
    return;
  }
  for (const refused of [...strayMarks(text, yamlStart), ...refusedEscapes(text, yamlStart)]) {
    if (!damage.some(({ start, end }) => start <= refused.range.start && refused.range.start < end)) yield refused;
  }
}

/** kubectl cuts the file at each `---` that has a line before it, and skips a mark only at the start of a piece. */
function* strayMarks(text: string, yamlStart: number): Generator<Refused> {
  if (!text.includes("\uFEFF")) return;
  let piece = yamlStart;
  for (const { 0: found, index: start } of text.matchAll(/^---.*\r?\n|^\uFEFF+/gm)) {
    const range = { start, end: start + found.length };
    if (start <= piece) continue;
    if (found.startsWith("---")) piece = range.end;
    else {
      yield {
        range,
        message: "This line starts with an invisible byte-order mark, which kubectl takes for text here.",
        fixes: [{ title: "Remove the byte-order mark", safety: "safe", edits: [replace(range, "")] }],
      };
    }
  }
}

const SURROGATE = String.raw`\\(?:u|U0000)[dD][89a-fA-F][\da-fA-F]{2}`;
const PAIR = String.raw`\\u[dD][89abAB][\da-fA-F]{2}\\u[dD][c-fC-F][\da-fA-F]{2}`;
const REFUSED = new RegExp(String.raw`\\/|${PAIR}|${SURROGATE}`);
const ESCAPE = new RegExp(String.raw`(${REFUSED.source})|\\[^]`, "g");

/** JSON and YAML 1.2 have these escapes, and kubectl's YAML does not. */
function* refusedEscapes(text: string, yamlStart: number): Generator<Refused> {
  if (!REFUSED.test(text.slice(yamlStart))) return;
  for (const { type, start, end } of tokensOf(text)) {
    if (type !== "double-quoted-scalar" || start < yamlStart) continue;
    for (const { 1: written, index } of text.slice(start, end).matchAll(ESCAPE)) {
      if (!written) continue;
      const range = { start: start + index, end: start + index + written.length };
      const right = respelled(written);
      const advice = right ? `Write ${code(right)}.` : "It is only half of a character.";
      yield {
        range,
        message: `kubectl refuses the escape ${code(written)} in YAML. ${advice}`,
        fixes: right ? [{ title: `Change to ${code(right)}`, safety: "safe", edits: [replace(range, right)] }] : [],
      };
    }
  }
}

function respelled(written: string): string | undefined {
  if (written === "\\/") return "/";
  const point = new RegExp(PAIR).test(written) ? String(JSON.parse(`"${written}"`)).codePointAt(0) : undefined;
  return point === undefined ? undefined : `\\U${point.toString(16).toUpperCase().padStart(8, "0")}`;
}
