import { expect, test } from "vitest";
import { environmentOf } from "../../server/src/kro/library";
import { Interpreter } from "../../server/src/typekro/interpret";
import { composition } from "./support";

function interpret(files) {
  const resolve = (specifier) =>
    specifier.startsWith(".") ? { path: `${specifier.slice(2)}.ts` } : { library: specifier };
  return new Interpreter({ resolve, text: (path) => files[path] }).interpret("app.ts", environmentOf([]));
}

test.each([
  ["(", ")"],
  ["[", "]"],
  ["{ a: ", " }"],
  ["", " + 'a'"],
  ["", ".trim()"],
  ["() => ", ""],
  ["(() => { { return ", " } })()"],
])("%s…%s is refused past the limit, in a composition and in a helper", (before, after) => {
  const nested = (depth) => `${before.repeat(depth)}'x'${after.repeat(depth)}`;
  const own = (depth) => interpret({ "app.ts": composition(`data({ k: ${nested(depth)} });`) });
  const app = composition("data({ k });", { top: "import { k } from './deep';" });
  for (const depth of [600, 10_000]) {
    expect(own(depth).refusal).toContain("`app.ts` was not checked: it is nested more than 500 levels");
    const { refusal, compositions } = interpret({ "app.ts": app, "deep.ts": `export const k = ${nested(depth)};` });
    expect([refusal, compositions.length]).toEqual([expect.stringContaining("`deep.ts`"), 1]);
  }
  expect(own(20)).toMatchObject({ cutShort: false, compositions: [{}] });
});
