import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { check as checkFile } from "../../server/src/api";
import { Workspace } from "../../server/src/project/workspace";
import { applyEdits } from "../../server/src/text/edit";
import { folder } from "../support/files";
import { testHost } from "../support/host";
import { flaws, mutate } from "../support/mutations";
import { seeded } from "../support/random";
import { CASES, FILES, SHARED } from "./support";

function checker() {
  const root = folder();
  const workspace = new Workspace(testHost(), () => ({ root, crds: [join(SHARED, "corpus/crds")] }));
  const cases = new Workspace(testHost(), (path) => ({ root: dirname(path) }));
  // An RGD is checked alone, and a composition beside its helpers.
  return async (path, text) => {
    const [holder, name] = path.endsWith(".ts") ? [cases, path] : [workspace, join(root, "a.yaml")];
    holder.setText(name, text);
    const analysis = await checkFile(holder, name);
    holder.setText(name, undefined);
    return analysis;
  };
}

test("every offered fix leaves a file that parses, clears its finding and adds no error", async () => {
  const check = checker();
  const failures = [];
  let applied = 0;
  for (const path of FILES) {
    const text = readFileSync(path, "utf8");
    const before = (await check(path, text))?.findings ?? [];
    for (const { rule, message, fixes } of before) {
      for (const { title, edits } of fixes) {
        applied++;
        const after = (await check(path, applyEdits(text, edits))).findings;
        const grew = (keep) => after.filter(keep).length - before.filter(keep).length;
        const added = after.filter(
          (each) => each.severity === "error" && grew((other) => other.rule === each.rule) > 0,
        );
        // A finding on several fields may have a fix for some of them, and then names the rest.
        const isSame = /\d+ of the \d+/.test(title) ? (each) => each.message === message : (each) => each.rule === rule;
        if (added.length > 0 || grew(isSame) >= 0) failures.push([path, rule, title, added[0]?.message]);
      }
    }
  }
  console.log(`${applied} fixes applied`);
  expect(applied).toBeGreaterThan(200);
  expect(failures).toEqual([]);
});

test("no mutation of a case breaks the analysis", async () => {
  const check = checker();
  const random = seeded(1);
  for (let round = 0; round < Number(process.env.FUZZ_ROUNDS ?? 500); round++) {
    const path = random.pick(CASES);
    const text = mutate(readFileSync(path, "utf8"), random);
    expect(flaws(await check(path, text)), text).toEqual([]);
  }
});
