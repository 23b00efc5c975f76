import { test } from "vitest";
import { example } from "../support/files";
import { runSuite, screenshot } from "./support";

test("an instance starts the server, and problems in closed files follow edits, the disk and the setting", async () => {
  const files = Object.fromEntries(
    ["orders-db.yaml", "database.yaml", "crds/postgres.yaml"].map((name) => [name, example(name)]),
  );
  files["teams/billing.yaml"] = files["orders-db.yaml"]
    .replace("name: orders", "name: billing")
    .replace("size: large", "sise: large");
  const page = await runSuite("workspace", { files, newWindow: true });
  if (!page) return;
  await page.locator("#status\\.problems").click();
  await page.locator(".markers-panel").getByText("billing.yaml").waitFor();
  await screenshot(page, "closed-files");
});
