import type { Range } from "../text/range";

export interface JsonObject extends Range {
  /** Whether it is strict JSON, and not merely YAML in braces. */
  readonly valid: boolean;
}

/**
 * The objects that follow one another at the start of a text, as `jq` prints them. kubectl reads a file that starts
 * with `{` as a stream of JSON (`YAMLOrJSONDecoder` in apimachinery).
 */
export function leadingObjects(text: string): JsonObject[] {
  const objects: JsonObject[] = [];
  const opening = /\s*\{/y;
  while (opening.test(text)) {
    const start = opening.lastIndex - 1;
    const end = objectEnd(text, start);
    if (end === undefined) break;
    objects.push({ start, end, valid: isJson(text.slice(start, end)) });
    opening.lastIndex = end;
  }
  return objects;
}

function objectEnd(text: string, start: number): number | undefined {
  const part = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|[{}]/g;
  part.lastIndex = start;
  let depth = 0;
  for (let found = part.exec(text); found; found = part.exec(text)) {
    if (found[0] === "{") depth++;
    else if (found[0] === "}" && --depth === 0) return part.lastIndex;
  }
  return undefined;
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** Where each part of a text starts that must be parsed on its own, as no `---` comes before it. */
export function partStarts(text: string): number[] {
  const objects = leadingObjects(text);
  const last = objects.at(-1);
  return [0, ...objects.slice(1).map(({ start }) => start), ...(last?.valid ? [last.end] : [])];
}
