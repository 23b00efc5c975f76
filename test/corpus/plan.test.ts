import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check, Workspace } from "../../server/src/api";
import { TypedRgd } from "../../server/src/kro/model/typed-rgd";
import { planInstance } from "../../server/src/kro/plan/changes";
import { readManifests } from "../../server/src/kro/read/file";
import { folder, SHARED } from "../support/files";
import { testHost } from "../support/host";

test("a plan of a real RGD against itself is empty", async () => {
  const root = folder();
  const workspace = new Workspace(testHost(), () => ({ root, crds: [join(SHARED, "corpus/crds")] }));
  const rows = readFileSync(join(SHARED, "corpus/instances.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  let created = 0;
  for (const base of new Set(rows.map((row) => row.base))) {
    const text = readFileSync(join(SHARED, "corpus/rgd", base), "utf8");
    workspace.setText(join(root, "a.yaml"), text);
    const [rgd] = (await check(workspace, join(root, "a.yaml"))).manifests.rgds;
    const moved = new TypedRgd(readManifests(`# moved\n${text}`).rgds[0], rgd.kro, rgd.catalog);
    for (const { instance } of rows.filter((row) => row.base === base)) {
      expect(planInstance({ graph: rgd, instance }, { graph: moved, instance }), base).toMatchObject({
        changes: [],
        problems: [],
      });
      created += planInstance(undefined, { graph: rgd, instance }).changes.length;
    }
  }
  expect(created).toBeGreaterThan(rows.length);
});
