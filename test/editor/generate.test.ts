import { test } from "vitest";
import { SHOP } from "../kro/generate/fixture";
import { hasCodeServer, openEditor, runCommand } from "./support";

test.runIf(hasCodeServer)("a generated ClusterRole opens beside its RGD", async () => {
  const { page } = await openEditor("a.yaml", { files: { "a.yaml": SHOP } });
  await runCommand(page, "kro: Generate ClusterRole");
  await page.locator(".editor-group-container").nth(1).getByText("kro:controller:shoppolicies").waitFor();
});
