import { applyEdits, insert, replace, type TextEdit } from "../text/edit";
import { lineBreakOf, lineEnd, lineStart, nextLineStart } from "../text/lines";
import { sourceRange } from "./offsets";
import { staysPlain } from "./plain";
import { type Entry, entriesOf, type Mapping, type Scalar, type Text } from "./tree";

export const singleQuoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** `text` as a YAML scalar, quoted only if it must be. */
export const scalarText = (text: string, inFlow = false): string =>
  staysPlain(text, inFlow) ? text : JSON.stringify(text);

/** Turns edits of a string's value into edits of its source, escaped for its style. New text must be one line. */
export function editValue(scalar: Text, edits: readonly TextEdit[]): TextEdit[] {
  const escaped = (text: string) => {
    if (scalar.style === "double") return JSON.stringify(text).slice(1, -1);
    return scalar.style === "single" ? text.replaceAll("'", "''") : text;
  };
  const mapped = edits.map(({ range, text }) => replace(sourceRange(scalar, range), escaped(text)));
  if (scalar.style !== "plain" || staysPlain(applyEdits(scalar.value, edits), scalar.parent?.flow ?? false)) {
    return mapped;
  }
  // Single quotes fold lines just as a plain scalar does, so the layout survives.
  const local = mapped.map(({ range, text }) =>
    replace({ start: range.start - scalar.start, end: range.end - scalar.start }, text),
  );
  return [replace(scalar, singleQuoted(applyEdits(sourceOf(scalar), local)))];
}

export const sourceOf = ({ source, start, end }: Scalar): string => source.slice(start, end);

/** Replaces a whole scalar with a string, keeping its quoting. */
export function setValue(scalar: Scalar, text: string): TextEdit[] {
  if (typeof scalar.value !== "string") return [replace(scalar, scalarText(text, scalar.parent?.flow))];
  return editValue(scalar as Text, [replace({ start: 0, end: scalar.value.replace(/[ \n]+$/, "").length }, text)]);
}

/** Makes a number or a boolean the string that it is spelled as. */
export const quote = (scalar: Scalar): TextEdit[] => [replace(scalar, JSON.stringify(sourceOf(scalar)))];

/** Removes the white space around a value: `>` becomes `>-`, and spaces inside quotes go. */
export function trimValue(scalar: Text): TextEdit[] | undefined {
  const { value, source, start } = scalar;
  if (scalar.style !== "block") {
    const lead = value.length - value.trimStart().length;
    const margins = [
      { start: 0, end: lead },
      { start: value.trimEnd().length, end: value.length },
    ];
    return editValue(
      scalar,
      margins.filter((margin) => margin.end > margin.start).map((margin) => replace(margin, "")),
    );
  }
  const header = /^[|>][-+\d]*/.exec(source.slice(start, start + 3))?.[0] ?? "";
  if (value.replace(/\n+$/, "") !== value.trim()) return undefined;
  return [replace({ start, end: start + header.length }, `${header.replace(/[-+]/, "")}-`)];
}

/** Nothing for an entry that is merged in from elsewhere, or that shares its line with a list's dash. */
export function removeEntry(mapping: Mapping, entry: Entry): TextEdit[] | undefined {
  const { source } = mapping;
  if (entry.key.parent !== mapping) return undefined;
  const own = { start: entry.key.start, end: Math.max(entry.written.end, entry.key.end) };
  if (mapping.flow) {
    const after = /^\s*,[ \t]*/.exec(source.slice(own.end, mapping.end))?.[0] ?? "";
    const before = after ? "" : (/,\s*$/.exec(source.slice(mapping.start, own.start))?.[0] ?? "");
    return [replace({ start: own.start - before.length, end: own.end + after.length }, "")];
  }
  // A mapping left with no entry would read as null.
  if (mapping.entries.size === 1) return [replace(own, "{}")];
  const first = lineStart(source, own.start);
  if (source.slice(first, own.start).trim()) return undefined;
  const hasComment = source.slice(own.end, lineEnd(source, own.end)).includes("#");
  return [replace(hasComment ? own : { start: first, end: nextLineStart(source, own.end - 1) }, "")];
}

/** Adds `name: value` as the first entry. `value` is YAML text on one line. */
export function addEntry(mapping: Mapping, name: string, value: string): TextEdit[] {
  const { source, start } = mapping;
  const entry = `${scalarText(name, mapping.flow)}: ${value}`;
  if (mapping.flow) return [insert(start + 1, entriesOf(mapping).length ? `${entry}, ` : entry)];
  return [insert(start, entry + lineBreakOf(source) + " ".repeat(start - lineStart(source, start)))];
}
