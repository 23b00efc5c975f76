import { test } from "vitest";
import { example } from "../support/files";
import { hasCodeServer, openEditor, screenshot } from "./support";

test.runIf(hasCodeServer)("an instance starts the server, and problems in closed files are listed", async () => {
  const files = Object.fromEntries(
    ["orders-db.yaml", "database.yaml", "crds/postgres.yaml"].map((name) => [name, example(name)]),
  );
  files["teams/billing.yaml"] = files["orders-db.yaml"]
    .replace("name: orders", "name: billing")
    .replace("size: large", "sise: large");
  const { page } = await openEditor("orders-db.yaml", { files, newWindow: true });
  await page.locator("#status\\.problems").click();
  const problems = page.locator(".markers-panel");
  await problems.getByText("billing.yaml").waitFor();
  await problems.getByText("sise").first().waitFor();
  await screenshot(page, "closed-files");
});
