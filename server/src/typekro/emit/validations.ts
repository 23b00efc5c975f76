import { UNKNOWN_TYPE } from "../../kro/read/emitted";
import type { CompositionValue } from "../values/types";
import { fieldOf, stringOf } from "../values/values";
import { childOf, type Draft, type MapDraft, mapDraft, type Piece, pieceOf, sliced, textOf } from "./draft";

const pascalCase = (text: string): string =>
  text.replace(/[-_\s]*([^-_\s])([^-_\s]*)/g, (_, first, rest) => first.toUpperCase() + rest.toLowerCase());

/** A rule as the value of a marker, whose quotes and backslashes are escaped. */
const quoted = (rule: Piece): Piece[] =>
  Array.from(rule.text.matchAll(/["\\]?[^"\\]*/g)).flatMap(({ 0: part, index }) => [
    ...(/^["\\]/.test(part) ? [{ text: "\\" }] : []),
    ...sliced([rule], index, index + part.length),
  ]);

/** Adds the rules of `schemaFieldValidations` to `spec`. An object takes one by becoming a type, so it gives `types`. */
export function addValidations(spec: Draft, kind: string, { options }: CompositionValue): MapDraft | undefined {
  const given = fieldOf(options, "schemaFieldValidations");
  const rules = [...(given?.kind === "object" ? given.entries : [])].map(([path, entry]) => ({
    steps: path.split("."),
    ...entry,
  }));
  const types = mapDraft(spec.node);
  for (const { steps, value, node } of rules.sort((a, b) => b.steps.length - a.steps.length)) {
    const [rule, name = ""] = [stringOf(value), steps.at(-1)];
    const holder = steps.slice(0, -1).reduce<Draft | undefined>(childOf, spec);
    const field = holder && "entries" in holder ? holder.entries.get(name) : undefined;
    if (!rule || !field || !holder || !("entries" in holder)) continue;
    const typeName = kind + steps.map(pascalCase).join("");
    const type = "pieces" in field.value ? field.value.pieces : [{ text: typeName }];
    if (textOf(type) === UNKNOWN_TYPE) continue;
    if ("entries" in field.value) types.entries.set(typeName, { value: field.value });
    const marker = { text: `${textOf(type).includes("|") ? "" : " |"} validation="`, node };
    const written = pieceOf(rule, (value.kind === "plain" && value.literal) || node);
    const pieces = [...type, marker, ...quoted(written), { text: '"', node }];
    holder.entries.set(name, { key: field.key, value: { node, pieces } });
  }
  return types.entries.size > 0 ? types : undefined;
}
