import { expect, test } from "vitest";
import { readCaseFile } from "../../../server/src/features/test/file";
import { updatedText } from "../../../server/src/features/test/run";
import { concealed } from "../../../server/src/kro/render/secrets";
import { seeded } from "../../support/random";

test("any expectation is updated to any other, with its comments and its neighbours intact", () => {
  const { pick, below } = seeded(8);
  const some = (make) => Array.from({ length: below(4) }, make);
  const map = (depth) => Object.fromEntries(some(() => [pick(["a", "name", "on", "1"]), value(depth + 1)]));
  const value = (depth) => {
    const shape = depth > 2 ? 0 : below(3);
    if (shape === 0) return pick([1, 2.5, true, null, "", "yes", "x, y", "two\nlines", "ends\n", "blank\n\n"]);
    return shape === 1 ? map(depth) : some(() => value(depth + 1));
  };
  const update = (text, status) => {
    const rendering = { objects: [], skipped: [], waiting: [], failed: [], refused: [], status };
    return updatedText(readCaseFile("/a.kro-test.yaml", text), [{ rendering }], concealed);
  };
  const tail = "\n  # next\n  - { name: b, instance: b.yaml }\n";
  for (let round = 0; round < 100; round++) {
    const plain = update(`version: 1\nrgd: a.yaml\ncases:\n  - name: a\n    instance: a.yaml\n${tail}`, map(0));
    const commented = plain.replace(/^ {6}.*[:-]( .*)?$/gm, (line, _, at) => (below(2) ? `${line} # c${at}` : line));
    const status = map(0);
    const updated = update(commented, status);
    expect(readCaseFile("/a.kro-test.yaml", updated).cases[0].expected.status, updated).toEqual(status);
    expect(updated.match(/# \w+/g).sort(), updated).toEqual(commented.match(/# \w+/g).sort());
    expect(updated.endsWith(tail), updated).toBe(true);
  }
});
