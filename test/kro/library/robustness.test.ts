import { expect, test } from "vitest";
import { children, walk } from "../../../server/src/cel/ast";
import { contains } from "../../../server/src/text/range";
import { seeded } from "../../cel/support";
import { compile, rows, run } from "./playground";

const PIECES = [
  ..."()[]{}.,:?!-'\"`\\ \n#😀",
  "",
  "=>",
  "??",
  "?.",
  "a{",
  "r'''",
  "1e",
  "void ",
  "null",
  "[]",
  "dyn(1)",
];

test("mutated expressions never crash, and no range leaves the text or its parent", () => {
  const random = seeded(1);
  const sources = rows("recorded.jsonl").map(({ expression }) => expression);
  const strays = [];
  let evaluated = 0;
  for (let round = 0; round < 20_000; round++) {
    let text = sources[random(sources.length)];
    for (let edits = 1 + random(3); edits > 0; edits--) {
      const at = random(text.length + 1);
      text = text.slice(0, at) + PIECES[random(PIECES.length)] + (random(8) ? text.slice(at + random(4)) : "");
    }
    const program = compile(text);
    const whole = { start: 0, end: text.length };
    const within = (outer, inner) => (inner.start <= inner.end && contains(outer, inner)) || strays.push(text);
    within(whole, program.root);
    walk(program.root, (node) => {
      for (const child of children(node)) within(node, child);
      if (node.kind === "missing" && program.errors.length === 0) strays.push(text);
    });
    for (const error of program.errors) within(whole, error.range ?? error.node);
    if (program.errors.length === 0 && run(program).ok) evaluated++;
  }
  expect(strays).toEqual([]);
  expect(evaluated).toBeGreaterThan(200);
});

const nest = (open, core, close, depth) => open.repeat(depth) + core + close.repeat(depth);

test.each([
  ["a run of &&", `true${"&&true".repeat(16_000)}`],
  ["a run of !", `${"!".repeat(90_000)}true`],
  ["a long list of empty lists", `size([${"[],".repeat(30_000)}]) > 0`],
  ["the deepest tree", nest("!!(false||true&&", "true", ")", 199)],
  ["the deepest calls", nest("dyn(", "true", ")", 249)],
  ["the deepest macros", nest("[1].all(x,", "true", ")", 248)],
  ["a type that doubles at each step", `size([1]${".map(x, {x: x})".repeat(200)}) == 1`],
])("%s is checked and evaluated", (_, text) => {
  const program = compile(text);
  expect(program.errors).toEqual([]);
  expect(run(program)).toEqual({ ok: true, value: true });
});

test.each(
  [
    "lists.range(9223372036854775807)",
    "lists.range(5000).all(a, lists.range(5000).all(b, true)) || true",
    "lists.range(50000).distinct()",
    `['ab']${".map(s, s + s)".repeat(60)}`,
    `[1]${".map(x, [x, x])".repeat(60)}`,
    `cel.bind(v, [1]${".map(x, [x, x])".repeat(60)}, v == v)`,
    "cel.bind(s, random.seededString(100000, ''), s.replace('', s))",
    "random.seededString(9999999999, '')",
    "'%.999999999f'.format([1.0])",
    "quantity('1e999999999').add(1)",
    `json.unmarshal('${"[".repeat(40_000)}${"]".repeat(40_000)}')`,
  ].map((text) => [text.slice(0, 70), text]),
)("%s stops at the limit", (_, text) => {
  expect(run(compile(text)).failure?.kind).toBe("limit");
});
