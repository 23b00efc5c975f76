import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { check, Workspace } from "../../server/src/api";
import { render } from "../../server/src/kro/render";
import { folder, SHARED } from "../support/files";
import { testHost } from "../support/host";

test("placeholders only add to a real RGD's rendering", async () => {
  const root = folder();
  const workspace = new Workspace(testHost(), () => ({ root, crds: [join(SHARED, "corpus/crds")] }));
  const rows = readFileSync(join(SHARED, "corpus/instances.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  let added = 0;
  for (const { base, instance } of rows.filter((_, at) => process.env.WHOLE_CORPUS || at % 4 === 0)) {
    workspace.setText(join(root, "a.yaml"), readFileSync(join(SHARED, "corpus/rgd", base), "utf8"));
    const [rgd] = (await check(workspace, join(root, "a.yaml"))).manifests.rgds;
    const plain = render(rgd, instance);
    const further = render(rgd, instance, undefined, { placeholders: true });
    const objects = (rendering) => rendering.objects.map(({ object }) => object);
    expect(objects(further), base).toEqual(expect.arrayContaining(objects(plain)));
    expect(further.skipped, base).toEqual(expect.arrayContaining(plain.skipped));
    added += further.objects.length - plain.objects.length;
  }
  expect(added).toBeGreaterThan(50);
});
