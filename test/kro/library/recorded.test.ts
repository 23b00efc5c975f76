import { isDeepStrictEqual } from "node:util";
import { expect, test } from "vitest";
import { compile, rows, run } from "./playground";

/** The recordings are read as doubles, so ours are rounded alike. */
const rounded = (json) =>
  JSON.parse(JSON.stringify(json, (_, value) => (typeof value === "bigint" ? Number(value) : value)));

function agrees({ expression, verdict, value, fails }) {
  const program = compile(expression);
  if (verdict !== "accepted" || program.errors.length > 0)
    return (verdict === "accepted") === (program.errors.length === 0);
  if (value === undefined && !fails) return true;
  const outcome = run(program);
  if (fails) return outcome.failure?.kind === (fails.endsWith("(data pending)") ? "missing" : "error");
  return outcome.ok && isDeepStrictEqual(rounded(outcome.value), value);
}

const differing = (name) => rows(name).flatMap((row) => (agrees(row) ? [] : row.expression));

test("generated expressions get kro's verdict, and its value or kind of failure", () => {
  expect(rows("recorded.jsonl")).toHaveLength(2000);
  expect(differing("recorded.jsonl")).toEqual([]);
});

test("so do the edge cases of each library, but for these", () => {
  expect(differing("edges.jsonl")).toEqual([
    'string(double("0x1p2"))',
    'string(double("1_0"))',
    "google.protobuf.Duration{seconds:1}",
  ]);
});
