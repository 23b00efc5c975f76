import { test } from "vitest";
import { composition } from "../typekro/support";
import { runSuite } from "./support";

test("a composition gets a squiggle and a fix, beside TypeScript's own findings", async () => {
  const files = { "app.ts": composition("data({ k: spec.name + '-a' });\n  const count: number = 'none';") };
  await runSuite("composition", { files, newWindow: true });
});
