import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rgd } from "../support/findings";
import { BOOKS, SHOP_FILES } from "../support/shop";
import { hasCodeServer, openEditor, runCommand, runSuite, screenshot } from "./support";

const MALL = rgd(`
schema:
  apiVersion: v1alpha1
  kind: Mall
resources:
  - id: shop
    template: { apiVersion: kro.run/v1alpha1, kind: Shop, metadata: { name: a }, spec: { image: httpd } }
`);

const FILES = { ...SHOP_FILES, "mall.yaml": MALL };

test("references reach instances, cases and parent RGDs, and an id is renamed in its cases", () =>
  runSuite("across-files", { files: FILES }));

test.runIf(hasCodeServer)(
  "a person renames a field, and is told that it is a breaking change and what is left",
  async () => {
    const files = { ...FILES, "chart.yaml": BOOKS.replace("nginx", "{{ .Values.tag }}") };
    const { page, root } = await openEditor("shop.yaml", { files });
    await page.locator(".codelens-decoration").getByText("Show values").waitFor();
    await page.locator(".view-line").getByText("image", { exact: true }).first().click();
    await page.keyboard.press("F2");
    await page.locator(".rename-box input:focus").fill("picture");
    await page.keyboard.press("Enter");
    await page.locator(".notification-toast .expanded").getByText("chart.yaml:5").waitFor();
    await page.locator(".notification-toast .expanded").getByText("is a breaking change").waitFor();
    await screenshot(page, "rename");
    for (const [name, text] of Object.entries(FILES)) {
      await expect.poll(() => readFileSync(join(root, name), "utf8")).toBe(text.replaceAll("image", "picture"));
    }
  },
);

test.runIf(hasCodeServer)("a person picks an instance, and sees values and what is skipped", async () => {
  const settings = { "editor.fontSize": 11 };
  const { page } = await openEditor("shop.yaml", { files: SHOP_FILES, settings });
  await page.locator(".codelens-decoration").getByText("Show values").click();
  await page.locator(".quick-input-list").getByText("in place").click();
  await page.locator(".codelens-decoration").getByText("Values for in place").waitFor();
  await page.locator(".view-line", { hasText: "spec.image" }).getByText('"caddy"').waitFor();
  const opacityOf = (id) =>
    page
      .locator(".view-line")
      .getByText(id, { exact: true })
      .first()
      .evaluate((node) => getComputedStyle(node).opacity);
  await expect.poll(() => opacityOf("redis")).toBe("0.45");
  expect(await opacityOf("login")).toBe("1");
  await screenshot(page, "values");
  await page.locator(".view-line", { hasText: "spec.image" }).getByText("image", { exact: true }).click();
  await runCommand(page, "Show or Focus Hover");
  await page.locator(".monaco-hover").getByText('"caddy"').waitFor();
});
