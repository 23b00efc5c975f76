import { expect, test } from "vitest";
import { example } from "../support/files";
import { hasCodeServer, openEditor, runSuite, screenshot } from "./support";

const files = Object.fromEntries(["database.yaml", "crds/postgres.yaml"].map((name) => [name, example(name)]));

test("the preview opens beside the RGD, and follows edits", async () => {
  const instance = "apiVersion: platform.example.com/v1alpha1\nkind: Database\nmetadata: { name: orders }\n";
  await runSuite("preview", { files: { ...files, "orders.yaml": instance } });
});

test.runIf(hasCodeServer)("a person with no instance presses the button, and gets a starter", async () => {
  const { page } = await openEditor("database.yaml", { files });
  await page.locator('.editor-actions [aria-label*="Preview Instance"]').click();
  await page.locator(".quick-input-list").getByText("Create a starter Database").click();
  const preview = page.locator(".editor-group-container").nth(1);
  await preview.getByText("Postgres", { exact: true }).waitFor();
  expect((await preview.locator(".view-lines").innerText()).replaceAll("\u00a0", " ")).toContain("instances: 1");
  await screenshot(page, "preview");
});
