import { describe, expect, test } from "vitest";
import { walk } from "../../server/src/cel/ast";
import { tokenize } from "../../server/src/cel/lexer";
import { MAX_EXPRESSION_LENGTH, MAX_NESTING } from "../../server/src/cel/limits";
import { parse } from "../../server/src/cel/parser";
import { marked } from "./support";

test("tokens keep their text, and comments are among them", () => {
  expect(tokenize("a.?b in br'\\' // c\n-.5e1 0xFu").map(({ kind, text }) => `${kind} ${text}`)).toEqual([
    "name a",
    "symbol .",
    "symbol ?",
    "name b",
    "keyword in",
    "bytes br'\\'",
    "comment // c",
    "symbol -",
    "double .5e1",
    "uint 0xFu",
  ]);
});

test("every node spans its own text, parentheses included", () => {
  const text = "(a + -1).?b[?'😀'].f({?k: !c})";
  const spans = [];
  walk(parse(text).root, ({ start, end }) => spans.push(text.slice(start, end)));
  expect(spans).toEqual([
    text,
    "(a + -1).?b[?'😀']",
    "(a + -1).?b",
    "(a + -1)",
    "a + -1",
    "a",
    "-1",
    "'😀'",
    "{?k: !c}",
    "k",
    "!c",
    "c",
  ]);
});

test.each(["a?.b:c", "a?.5:1", "[?a, b,]", "{,}", "a.if", "!-1", "-9223372036854775808", "'''a\nb'''", "or.and"])(
  "%j is CEL",
  (text) => {
    expect(parse(text).errors).toEqual([]);
  },
);

test.each([
  ["«»", "empty"],
  ["schema.spec«.»", "field name"],
  ["schema.spec«.» + 1", "field name"],
  ["f(a«,» ", "Expected a value"],
  ["f(a, «)»", "Expected a value"],
  ["[1«,» ", "Expected a value"],
  ["f(g([«1»", "closing `]`"],
  ["f([1«)» + 2", "Expected `]`"],
  ["a«)»", "closes nothing"],
  ["a «+»", "Expected a value"],
  ["a ? «b»", "`:`"],
  ["a ? b «?» c : d : e", "parentheses"],
  ['f(a == «"x), b»', "closing quote"],
  ["f(a «b», c)", "`,`"],
  ['{"a" «1»}', "`:`"],
  ["a«{»1", "field name"],
  ['"«\\d»+\\w"', "raw string"],
  ['"«\\ud800»"', "Unicode character"],
  ["«9223372036854775808»", "64-bit"],
  ["«namespace».name", "reserved"],
  ["a.«in»", "keyword"],
  ["a.«`b-c`»", "backticks"],
  ["«`a ${b}`»", "backticks"],
  ["a.?«f»()", "cannot call"],
  ["a +«\u00a0»b", "U+00A0"],
  ["«“»a”", "typographic"],
  ["list.map(x «=>» x.a)", "arrow"],
  ["list.map((x, i) «=>» x.a)", "arrow"],
  ["a «===» b && c === d", "`==`"],
  ["a «!==» b", "`!=`"],
  ["a «=» b", "`==`"],
  ["a «&» b", "`&&`"],
  ["a «|» b", "`||`"],
  ["a «and» b", "`&&`"],
  ["a.b «??» c ?? d", "orValue"],
  ["a«?.»b?.c", "`.?`"],
  ["a«?.»b ? c : d", "`.?`"],
  ["t ? a«?.»b : c", "`.?`"],
  ["«typeof» a === 'string'", "JavaScript"],
  ["a == «void» 0", "JavaScript"],
])("%j has one error", (source, words) => {
  const { text, range } = marked(source);
  expect(parse(text).errors).toEqual([{ range, message: expect.stringContaining(words) }]);
});

test("separate mistakes are each reported", () => {
  expect(parse("f(a., 99999999999999999999) && b = c").errors).toHaveLength(3);
});

test("half-typed text has a tree that reaches the cursor", () => {
  expect(parse("schema.spec.").root).toMatchObject({ kind: "select", field: { text: "", start: 12, end: 12 } });
  expect(parse("f(a, ").root).toMatchObject({ kind: "call", end: 5, args: [{ name: "a" }, { kind: "missing" }] });
  expect(parse('m["ke').root).toMatchObject({ kind: "index", index: { value: "ke" } });
});

describe("limits", () => {
  test.each([
    ["sums", (n) => `1${"+1".repeat(n)}`],
    ["selections", (n) => `a${".a".repeat(n)}`],
    ["brackets", (n) => `${"(".repeat(n - 1)}1${")".repeat(n - 1)}`],
    ["conditionals", (n) => `${"a?b:".repeat(n - 1)}c`],
  ])("%s stop where cel-go's do", (_, build) => {
    expect(parse(build(MAX_NESTING)).errors).toEqual([]);
    for (const depth of [MAX_NESTING + 1, 20_000]) {
      expect(parse(build(depth))).toMatchObject({
        root: { kind: "missing" },
        errors: [{ message: expect.stringContaining("250 levels") }],
      });
    }
  });

  test("length is counted in code points", () => {
    const text = (length) => `"${"😀".repeat(length - 2)}"`;
    expect(parse(text(MAX_EXPRESSION_LENGTH)).errors).toEqual([]);
    expect(parse(text(MAX_EXPRESSION_LENGTH + 1)).errors[0].message).toContain("longer");
  });
});
