import { expect, vi } from "vitest";
import { check } from "../../server/src/api";
import { wrongType } from "../../server/src/rules/template/wrong-type";
import { mutate } from "./mutations";

const VALUE = /(?<=^[ -]*[\w./-]+: |^ *- (?=["'$]))\S.*/gm;
const KEY = /(?<=^[ -]*)[\w./-]+(?=:)/gm;
const NAME = /(?<=\$\{[^}\n]{0,80})\b\w+/g;
const ODD = ["${omit()}", "${schema.spec.absent}", "Not_A_Name", "${HOME}", "{ kro.run/owned: x }", "${each}", "fixed"];

const TYPES = [
  "string",
  "integer",
  "boolean | default=true",
  "string | required=true",
  "'[]string'",
  "object",
  "Absent",
];

function retype(text, random) {
  const found = [...text.matchAll(/(?<=^ +\w+: )["']?(\[\])?(string|integer|boolean|object|map\[).*/gm)];
  const { 0: old, index } = found.length > 0 ? random.pick(found) : { 0: "", index: 0 };
  return old ? text.slice(0, index) + random.pick(TYPES) + text.slice(index + old.length) : text;
}

/** An edit that mostly leaves a file that parses: a value, a key or a name takes the place of another. */
export function reword(text, random) {
  if (random.below(5) === 0) return retype(text, random);
  const pattern = random.pick([VALUE, VALUE, KEY, NAME, NAME, undefined]);
  const found = pattern ? [...text.matchAll(pattern)] : [];
  if (found.length === 0) return mutate(text, random);
  const { 0: old, index } = random.pick(found);
  const fresh = pattern === VALUE && random.below(4) === 0 ? random.pick(ODD) : random.pick(found)[0];
  return text.slice(0, index) + fresh + text.slice(index + old.length);
}

/**
 * Edits a file again and again in one workspace, and expects the findings that the other gets from scratch. It gives
 * how many parts each of them examined.
 */
export async function expectSameAsFresh([editing, fresh], path, original, rounds, random) {
  let text = original;
  const examined = { editing: 0, fresh: 0 };
  const checkIn = async (workspace, side) => {
    const spy = vi.spyOn(wrongType.check, "resource");
    const analysis = await check(workspace, path);
    examined[side] += spy.mock.calls.length;
    spy.mockRestore();
    return analysis;
  };
  for (let round = 0; round < rounds; round++) {
    const before = text;
    text = round % 4 === 0 ? original : reword(text, random);
    editing.setText(path, text);
    // Closing a document forgets all that was known of it.
    fresh.setText(path, undefined);
    fresh.setText(path, text);
    fresh.optionsChanged();
    const [edited, first] = [await checkIn(editing, "editing"), await checkIn(fresh, "fresh")];
    expect(described(edited), `${before}\n--- became ---\n${text}`).toEqual(described(first));
  }
  for (const workspace of [editing, fresh]) workspace.setText(path, undefined);
  return examined;
}

// A range may be a whole node of the tree.
const described = (analysis) =>
  JSON.stringify(analysis?.findings, (key, value) => (key === "range" ? [value.start, value.end] : value), 1);
