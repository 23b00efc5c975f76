import { expect, test } from "vitest";
import { GENERATE } from "../../server/src/lsp/ide-protocol";
import { SHOP } from "../kro/generate/fixture";
import { startServer } from "./support";

test("files are generated from the unsaved text", async () => {
  const server = await startServer({ "a.yaml": SHOP });
  const generate = (what) => server.request(GENERATE, { uri: server.uriOf("a.yaml"), what });
  await server.open("a.yaml", SHOP.replace("ShopPolicy", "Store"));
  expect((await generate("rbac")).documents).toEqual([
    { language: "yaml", content: expect.stringContaining("stores/status") },
  ]);
  await server.change("a.yaml", SHOP.replace("spec.name", "spec.nmae"));
  expect(await generate("crd")).toEqual({ documents: [], notes: [expect.stringContaining("nmae")] });
});
