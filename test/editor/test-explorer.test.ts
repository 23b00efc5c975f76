import { expect, test } from "vitest";
import { example } from "../support/files";
import { hasCodeServer, openEditor, runCommand, screenshot } from "./support";

const CASES = `version: 1
rgd: database.yaml
cases:
  - name: a small database has three servers
    instance: { apiVersion: platform.example.com/v1alpha1, kind: Database, metadata: { name: a } }
    expect:
      assert:
        - postgres.spec.instances == 3
  - name: an unknown size is refused
    instance: { apiVersion: platform.example.com/v1alpha1, kind: Database, metadata: { name: a }, spec: { size: huge } }
    expect:
      invalid: spec.size
`;

test.runIf(hasCodeServer)("a person runs the cases, and sees the failure on its line", async () => {
  const files = Object.fromEntries(["database.yaml", "crds/postgres.yaml"].map((name) => [name, example(name)]));
  const { page } = await openEditor("a.kro-test.yaml", { files: { ...files, "a.kro-test.yaml": CASES } });
  await page.locator(".testing-run-glyph").nth(1).waitFor();
  await runCommand(page, "Test: Run All Tests");
  await page.locator(".testing-run-glyph.codicon-testing-passed-icon").waitFor();
  const message = page
    .locator(".monaco-editor")
    .getByText(/instances.==.3`.is.false/)
    .first();
  await message.waitFor();
  const line = page.locator(".view-line", { hasText: /-.postgres.spec.instances/ }).first();
  expect(Math.abs((await message.boundingBox()).y - (await line.boundingBox()).y)).toBeLessThan(10);
  await runCommand(page, "Testing: Focus on Test Explorer View");
  await page.locator(".test-explorer").getByText("a.kro-test.yaml").first().waitFor();
  await screenshot(page, "test-explorer");
});
