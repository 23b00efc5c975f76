import { expect, test } from "vitest";
import { example } from "../support/files";
import { rgd } from "../support/findings";
import { hasCodeServer, openEditor, runSuite, screenshot } from "./support";

test("squiggles, fixes, suppression and settings work in the editor", async () => {
  const text = rgd(`
    resources:
      - id: cache
        template: { apiVersion: v1, kind: Service, metadata: { name: cache }, spec: { clusterIP: None } }
      - id: settings
        template:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: settings }
          data:
            app.ini: |
              host = \${cahce.spec.clusterIP}
  `);
  await runSuite("findings", { files: { "rgd.yaml": text, "plain.yaml": "a: ${b.c}\na: [" } });
});

test.runIf(hasCodeServer)("a person sees the squiggle, picks the fix, and sees it clear", async () => {
  const names = ["web-app.yaml", "database.yaml", "crds/postgres.yaml"];
  const files = Object.fromEntries(names.map((name) => [name, example(name)]));
  const { page } = await openEditor("web-app.yaml", { files, pictured: true });
  const status = page.locator('[id$="kroAnalyzer.status"]');
  await status.getByText("kro 0.9.3 (assumed)").waitFor();
  expect(await status.innerText()).toContain("offline");

  await page.locator(".view-lines").click();
  await page.keyboard.press("Control+Home");
  await page.keyboard.press("F8");
  await page.locator(".marker-widget").getByText("There is no resource or variable `servcie`").waitFor();
  // The grammar gives an expression's parts colours of their own.
  const colours = () =>
    page
      .locator(".view-line", { hasText: "servcie" })
      .first()
      .evaluate((line) => {
        const tokens = [...line.querySelectorAll("span > span")];
        return ["servcie", "http://"].map(
          (text) => getComputedStyle(tokens.find((token) => token.textContent.includes(text))).color,
        );
      });
  await expect.poll(async () => new Set(await colours()).size).toBe(2);
  await page.keyboard.press("Escape");
  await page.locator("#status\\.problems").click();
  await page.locator(".markers-panel").getByText("There is no resource").click();
  const fix = page.locator(".action-widget").getByText("Change to");
  // The menu does not open if diagnostics arrive while it is being filled.
  await expect
    .poll(
      async () => {
        if (await fix.isVisible()) return true;
        await page.locator(".editor-instance .view-line", { hasText: "servcie" }).getByText("servcie").click();
        await page.keyboard.press("Control+.");
        return false;
      },
      { timeout: 60_000, interval: 2000 },
    )
    .toBe(true);
  await screenshot(page, "quick-fix");
  await page.keyboard.press("Enter");
  await page.locator(".view-line", { hasText: "http://${service.spec.clusterIP}" }).waitFor();
  await page
    .locator("#status\\.problems")
    .getByText(/^\s*2\s/)
    .waitFor();
});

test.runIf(hasCodeServer)("a value that an instance's child cannot take is marked as it is typed", async () => {
  const names = ["orders-db.yaml", "database.yaml", "crds/postgres.yaml"];
  const { page } = await openEditor("orders-db.yaml", {
    files: Object.fromEntries(names.map((name) => [name, example(name)])),
  });
  await page.locator(".view-line", { hasText: "reports" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("_EU");
  await page.locator(".squiggly-warning").waitFor({ state: "attached" });
  await page.keyboard.press("Escape");
  await page.keyboard.press("F8");
  await page.locator(".marker-widget").getByText("the API server will refuse `credentials`").waitFor();
  await screenshot(page, "refused-value");
});
