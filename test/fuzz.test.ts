import { join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../server/src/api";
import { example } from "./support/files";
import { analyse } from "./support/findings";
import { flaws, mutate } from "./support/mutations";
import { seeded } from "./support/random";

test.each(["web-app.yaml", "database.yaml", "team.rendered.yaml"])(
  "no mutation of %s breaks the analysis",
  async (name) => {
    const { workspace, path } = await analyse(example(name), { files: { "crd.yaml": example("crds/postgres.yaml") } });
    const random = seeded(name.length);
    let checked = 0;
    for (let round = 0; round < 300; round++) {
      const text = mutate(mutate(example(name), random), random);
      workspace.setText(path, text);
      const analysis = await check(workspace, path);
      expect(flaws(analysis), text).toEqual([]);
      if (analysis) checked++;
    }
    expect(checked).toBeGreaterThan(200);
  },
);

test("no mutation of a CRD or of the configuration breaks the analysis of an RGD", async () => {
  const files = {
    "crd.yaml": example("crds/postgres.yaml"),
    "kro-analyzer.yaml":
      "kroVersion: 0.9.2\nrules:\n  cel: warning\nexclude: [old]\noverrides:\n  - files: ['*.yaml']\n    featureGates: []\n",
  };
  const { workspace, root, path } = await analyse(example("database.yaml"), { files });
  const random = seeded(7);
  for (let round = 0; round < 400; round++) {
    const name = random.pick(Object.keys(files));
    const text = mutate(files[name], random);
    workspace.setText(join(root, name), text);
    expect(flaws(await check(workspace, path)), text).toEqual([]);
  }
});
