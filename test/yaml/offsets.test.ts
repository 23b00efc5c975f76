import { expect, test } from "vitest";
import { stringify } from "yaml";
import { applyEdits, replace } from "../../server/src/text/edit";
import { editValue, removeEntry, trimValue } from "../../server/src/yaml/edits";
import { sourceRange, valueOffset } from "../../server/src/yaml/offsets";
import { parseYaml } from "../../server/src/yaml/parse";
import { entryAt, nodeAt, toPlain } from "../../server/src/yaml/tree";
import { seeded } from "../support/random";

const valueIn = (text) => nodeAt(parseYaml(text).documents[0], "a");

const PIECES = [
  "word",
  " ",
  "  ",
  "\n",
  "\n\n",
  "'",
  '"',
  "\\",
  "\t",
  "é",
  "😀",
  "\u0007",
  ": ",
  " #",
  "${x}",
  "\u00a0",
];
const STYLES = ["PLAIN", "QUOTE_SINGLE", "QUOTE_DOUBLE", "BLOCK_FOLDED", "BLOCK_LITERAL"];

test("a token is found in the source, and can be replaced there, in every style", () => {
  const { below, pick } = seeded(1);
  const noise = () => Array.from({ length: below(12) }, () => pick(PIECES)).join("");
  for (let round = 0; round < 1500; round++) {
    const written = stringify(
      { a: `x${noise()}TOKEN${noise()}` },
      { defaultStringType: pick(STYLES), defaultKeyType: "PLAIN", lineWidth: 24 },
    );
    if (!written.includes("TOKEN")) continue;
    const text = below(2) ? written : written.replaceAll("\n", "\r\n");
    const scalar = valueIn(text);
    const token = { start: scalar.value.indexOf("TOKEN"), end: scalar.value.indexOf("TOKEN") + 5 };
    const range = sourceRange(scalar, token);
    expect(text.slice(range.start, range.end), text).toBe("TOKEN");
    expect(valueOffset(scalar, range.start + 1), text).toBe(token.start + 1);
    const replacement = pick(["new", `it's "b\\c"`, "x ? 1 : 2", "a #b"]);
    const edited = applyEdits(text, editValue(scalar, [replace(token, replacement)]));
    expect(valueIn(edited).value, edited).toBe(scalar.value.replace("TOKEN", replacement));
  }
});

test("an escape counts as its whole length", () => {
  const text = String.raw`a: "\x41\u00e9\U0001F600\ z"`;
  const slice = (start, end) => text.slice(...Object.values(sourceRange(valueIn(text), { start, end })));
  expect([slice(0, 1), slice(1, 2), slice(2, 4), slice(5, 6)]).toEqual(["\\x41", "\\u00e9", "\\U0001F600", "z"]);
});

test.each(["a: >\n  v\n", "a: |+ # note\n  v\n\n", "a: >2\n  v\n", "a: ' v '"])("trimming %j", (text) => {
  expect(valueIn(applyEdits(text, trimValue(valueIn(text)))).value).toBe("v");
});

test.each([
  ["a:\n  k: 1\n  z: 2\n", "a:\n  z: 2\n"],
  ["a:\n  z: 2\n  k: 1", "a:\n  z: 2\n"],
  ["a:\n  k: 1\nb: 2\n", "a:\n  {}\nb: 2\n"],
  ["a:\n  k: 1 # why\n  z: 2\n", "a:\n   # why\n  z: 2\n"],
  ["a:\r\n  k:\r\n    - 1\r\n  z: 2\r\n", "a:\r\n  z: 2\r\n"],
  ["a: { k: 1, z: 2 }", "a: { z: 2 }"],
  ["a: { z: 2, k: 1 }", "a: { z: 2 }"],
])("removing an entry from %j", (text, expected) => {
  const mapping = valueIn(text);
  const edited = applyEdits(text, removeEntry(mapping, entryAt(mapping, "k")));
  expect(edited).toBe(expected);
  expect(toPlain(valueIn(edited))).not.toHaveProperty("k");
});
