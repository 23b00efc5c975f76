import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Workspace } from "../../server/src/project/workspace";
import { expectSameAsFresh } from "../support/edits";
import { folder } from "../support/files";
import { testHost } from "../support/host";
import { seeded } from "../support/random";
import { FILES, SHARED } from "./support";

test("after any edit, the findings are those of a first check", async () => {
  const root = folder();
  const workspaces = [0, 1].map(() => new Workspace(testHost(), () => ({ root, crds: [join(SHARED, "corpus/crds")] })));
  const random = seeded(Number(process.env.FUZZ_SEED ?? 1));
  const rounds = process.env.WHOLE_CORPUS ? 60 : 4;
  const texts = FILES.filter((path) => path.endsWith(".yaml")).map((path) => readFileSync(path, "utf8"));
  expect(texts).not.toEqual([]);
  let [editing, fresh] = [0, 0];
  const all = texts.filter(({ length }) => length < 30_000);
  for (const text of process.env.WHOLE_CORPUS ? all : all.filter(({ length }, at) => length < 10_000 && at % 6 === 0)) {
    const examined = await expectSameAsFresh(workspaces, join(root, "a.yaml"), text, rounds, random);
    editing += examined.editing;
    fresh += examined.fresh;
  }
  expect(editing).toBeLessThan(fresh);
});
