import { expect, test } from "vitest";
import { example } from "../support/files";
import { commitAll } from "../support/git";
import { hasCodeServer, openEditor, runCommand, screenshot } from "./support";

test.runIf(hasCodeServer)("Plan Changes shows what an unsaved edit would delete", async () => {
  const names = ["orders-db.yaml", "database.yaml", "crds/postgres.yaml"];
  const files = Object.fromEntries(names.map((name) => [name, example(name)]));
  const { page, workspace } = await openEditor("orders-db.yaml", { files });
  commitAll(workspace);
  await page.locator(".view-line", { hasText: "name: orders" }).waitFor();
  await page.locator(".view-line", { hasText: "reports" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("2");
  await page.keyboard.press("Escape");
  await runCommand(page, "kro: Plan Changes");
  await page.locator(".view-line", { hasText: /delete.Secret.shop.orders-reports/ }).waitFor();
  const warning = page.locator(".view-line > span", { hasText: /LOST/ });
  const rightEnd = () => warning.evaluate((text) => text.getBoundingClientRect().right);
  await expect.poll(rightEnd).toBeLessThan(page.viewportSize().width);
  await screenshot(page, "plan");
});
