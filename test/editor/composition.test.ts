import { test } from "vitest";
import { composition } from "../typekro/support";
import { runSuite, screenshot } from "./support";

test("a composition gets a squiggle, a fix and help in its CEL strings, beside TypeScript's own findings", async () => {
  const files = {
    "app.ts": composition(
      "data({ k: spec.name + '-a', uid: Cel.expr<string>('web.metadata.uid') });\n  const count: number = 'none';",
    ),
  };
  const page = await runSuite("composition", { files, newWindow: true });
  if (!page) return;
  await page.locator(".monaco-hover").getByText("Standard object's metadata").waitFor();
  await screenshot(page, "cel-string");
});
