import { describe, expect, test } from "vitest";
import { MOST_TEXT, parseYaml } from "../../server/src/yaml/parse";
import { templateAction } from "../../server/src/yaml/tokens";
import { nodeAt, toPlain } from "../../server/src/yaml/tree";

const read = (text) => toPlain(parseYaml(text).documents[0]);

describe("values are read as kubectl reads them", () => {
  test.each([
    ["[yes, No, on, OFF, y, n, yEs]", [true, false, true, false, true, false, "yEs"]],
    ["[0644, 0o644, 0x1F, 0b11, 1_000, -010, 08]", [420, 420, 31, 3, 1000, -8, 8]],
    ["[1:30, 2024-01-01, e3, 1.2.3, 12e45678, 1e3, .5]", ["1:30", "2024-01-01", "e3", "1.2.3", "12e45678", 1000, 0.5]],
    ['[~, null, "null", !!str 1, !!int "2"]', [null, null, "null", "1", 2]],
    ["{ on: 1, 010: 2, a }", { true: 1, 8: 2, a: null }],
    ["{ b: &b { q: 1 }, c: { <<: *b, q: 2 } }", { b: { q: 1 }, c: { q: 2 } }],
    ["{ b: &b { q: 1 }, c: { q: 2, <<: *b } }", { b: { q: 1 }, c: { q: 1 } }],
    ["{ <<: [{ q: 1 }, { q: 2, r: 3 }] }", { q: 1, r: 3 }],
    ["{ q: 1, q: 2 }", { q: 2 }],
    ["a:\n  b: 'it''s\n  more'\n  c: \"x\\\ny\"", { a: { b: "it's more", c: "xy" } }],
    ["a:\n  b: [1, # one\n  'x]', it's,\n  { c: 2 }]\n  d: 3", { a: { b: [1, "x]", "it's", { c: 2 }], d: 3 } }],
    ["a:\n  b: 'x\ny'", { a: { b: "x y" } }],
    ["a: [\n\t1,\n\t2\n]", { a: [1, 2] }],
    ['a:\t{ b:\t"x\ty" }', { a: { b: "x\ty" } }],
    ['a: "b"#note', { a: "b" }],
    ["a: 1\rb: 2\r", { a: 1, b: 2 }],
  ])("%s", (text, value) => expect([read(text), parseYaml(text).problems]).toEqual([value, []]));

  test("any number of brackets may close under their keys", () => {
    const text = Array.from({ length: 300 }, (_, n) => `a${n}: [ # c\n  two\n  words\n]\n`).join("");
    expect([read(text).a299, parseYaml(text).problems]).toEqual([["two words"], []]);
  });

  test("a key named __proto__ is an ordinary key", () => {
    expect(Object.keys(read("__proto__: { a: 1 }"))).toEqual(["__proto__"]);
  });
});

test.each([
  ["a: «»\nb: 1", (root) => nodeAt(root, "a")],
  ["a: # c: d\n  - x\n  - «»# - y\n", (root) => nodeAt(root, "a").items[1]],
  ["a: # x | y\n  !!str «|-\n  b\n»\n\nc: 1", (root) => nodeAt(root, "a")],
  ["a: «>+\n  b\n\n»c: 1", (root) => nodeAt(root, "a")],
  ["a: «{ b: [], c: {}, # }\n  }» # ]", (root) => nodeAt(root, "a")],
  ["a: [«b: c», d]", (root) => nodeAt(root, "a").items[0]],
  ["a:\n  «b: 'c' # d\n»\ne: 1", (root) => nodeAt(root, "a")],
])("the range in %j is exact", (marked, find) => {
  const text = marked.replace(/[«»]/g, "");
  const { start, end } = find(parseYaml(text).documents[0]);
  expect(`${text.slice(0, start)}«${text.slice(start, end)}»${text.slice(end)}`).toBe(marked);
});

describe("one slip is one problem, and the rest is kept", () => {
  test.each([
    ["a key without its colon", "  half"],
    ["an unclosed quote", '  b: "open'],
    ["an unclosed single quote", "  b: 'open"],
    ["an unclosed bracket", "  b: [1, 2"],
    ["an unclosed brace", "  b: { c: 1"],
    ["too deep an indent", "     b: 2"],
    ["too shallow an indent", " b: 2"],
    ["a tab", "\tb: 2"],
    ["a second colon", "  b: c: d"],
    ["a stray dash", "  - b"],
    ["an alias of nothing", "  b: *nowhere"],
  ])("%s", (_, line) => {
    for (const lineBreak of ["\n", "\r\n"]) {
      const text = ["top:", "  first: 0", "  a: 1", line, "  z: 3", "last: 4", "quoted: 'a'", ""].join(lineBreak);
      const { problems, documents } = parseYaml(text);
      expect(problems.map(({ range }) => text.slice(0, range.start).split("\n").length)).toEqual([4]);
      expect(toPlain(documents[0])).toMatchObject({ top: { first: 0, a: 1, z: 3 }, last: 4 });
    }
  });

  test.each([
    ["b:\u00a02", "no-break space"],
    ["b: \u001b[0m", "control character"],
    ["\tb: 2", "has a tab"],
    ["half", "no `key: value` entry"],
    ["b: c: d", "a second key"],
    ['b: "open', 'The `"` here is never closed'],
    ["b: [1, 2", "The `[` here is never closed"],
    ["b: []string", "Quote the whole value"],
    ["b: @home", "the `@` that starts this value"],
    ["b: >= 2", "the `>` that starts this value"],
    ['b: "\\d"', "Unknown escape sequence"],
    ["  b: 2", "Check its indentation"],
  ])("the cause of %j is named", (line, words) => {
    expect(parseYaml(`a: 1\n${line}\nc: 3\n`).problems).toMatchObject([{ message: expect.stringContaining(words) }]);
  });

  test("only the maps around a slip are damaged", () => {
    const [root] = parseYaml("a:\n  b: 1\n  half\nc:\n  d: 2\n").documents;
    expect([nodeAt(root, "a").damaged, nodeAt(root, "c").damaged]).toEqual([true, false]);
  });

  test("a document past repair does not hide the next", () => {
    const { documents, problems } = parseYaml(`${"a: b: c\n".repeat(30)}---\nnext: 1\n`);
    expect(toPlain(documents.at(-1))).toEqual({ next: 1 });
    expect(problems.length).toBeLessThan(12);
  });
});

describe("an unquoted expression that YAML would split is read whole", () => {
  test.each([
    ["a: ${x ? 1 : 2}", "colon", { a: "${x ? 1 : 2}" }],
    ["a: p-${x ? 1 : 2}-s # note", "colon", { a: "p-${x ? 1 : 2}-s" }],
    ["- ${x ? 1 : 2}", "colon", ["${x ? 1 : 2}"]],
    ['a: ${{"k": 1}}', "colon", { a: '${{"k": 1}}' }],
    ["a: ${x ?\n  1 : 2}\nb: 1", "colon", { a: "${x ? 1 : 2}", b: 1 }],
    ["a: [${x}, b]", "flow", { a: ["${x}", "b"] }],
    ["a: { b: ${f(x, y)} }", "flow", { a: { b: "${f(x, y)}" } }],
    ['a: ${x + " #y"}', "comment", { a: '${x + " #y"}' }],
  ])("%s", (text, cause, value) => {
    const { traps, problems, documents } = parseYaml(text);
    expect([traps.map((trap) => trap.cause), problems, toPlain(documents[0])]).toEqual([[cause], [], value]);
  });

  test.each([
    "a: ${x} # ${y}",
    "${key}: value",
    "a: |\n  ${x ? 1 : 2} # b",
    "a: '${x ? 1 : 2}'",
    "a: ${x # open",
    "# a: ${x ? 1 : 2}",
  ])("%s is no trap", (text) => expect(parseYaml(text).traps).toEqual([]));
});

test.each([
  ["a: {{ .Values.a }}", true],
  ["{{- if .Values.on }}\na: 1", true],
  ['a: "{{ .Values.a }}"', false],
  ["a: x-{{ .b }}", false],
  ["a: |\n  {{ .b }}", false],
  ["# {{ .b }}", false],
  ['a: [${{"k": 1}}]', false],
])("%j is a template: %s", (text, expected) => expect(templateAction(text) !== undefined).toBe(expected));

test.each([
  ["nested", () => "[".repeat(300) + "]".repeat(300)],
  ["nested", () => "[".repeat(100_000)],
  [
    "expands",
    () => Array.from({ length: 30 }, (_, i) => `a${i}: &a${i} [${i ? `*a${i - 1}, *a${i - 1}` : "x"}]`).join("\n"),
  ],
  ["larger", () => "#".repeat(MOST_TEXT + 1)],
])("a file past a limit is refused: %s", (word, make) => expect(parseYaml(make()).refusal).toContain(word));
