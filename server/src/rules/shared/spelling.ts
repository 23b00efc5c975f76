import type { TextEdit } from "../../text/edit";
import { type Fix, safeFix, unsafeFix } from "../../text/finding";
import { advice, code, nearest } from "../../text/words";
import { setValue } from "../../yaml/edits";
import type { Entry, Mapping } from "../../yaml/tree";

/** A change of letter case alone is safe. Any other is a guess at what the author meant. */
export function respell(
  written: string,
  suggestion: string | undefined,
  edit: (text: string) => TextEdit[] | undefined,
): Fix[] {
  if (!suggestion) return [];
  const fix = written.toLowerCase() === suggestion.toLowerCase() ? safeFix : unsafeFix;
  return fix(`Change to ${code(suggestion)}`, edit(suggestion));
}

/** Advice and a fix for a key that is not among `valid`. A key that the map already has is not suggested. */
export function keyAdvice(
  mapping: Mapping,
  entry: Entry,
  valid: readonly string[],
  suits = (_key: string) => true,
): { hint: string; fixes: Fix[] } {
  const suggestion = nearest(
    entry.name,
    valid.filter((key) => !mapping.entries.has(key)),
  );
  return {
    hint: advice(suggestion, valid, "keys"),
    fixes: respell(entry.name, suggestion, (text) => (suits(text) ? setValue(entry.key, text) : undefined)),
  };
}
