import { expect, test } from "vitest";
import { generate } from "../../server/src/api";
import { SHOP } from "../kro/generate/fixture";
import { analyse } from "../support/findings";
import { apiServer } from "./support";

test("the API server takes a generated CRD, its starter instance and its role", async () => {
  const server = await apiServer();
  const { workspace, path } = await analyse(SHOP);
  const create = async (what, ...flags) =>
    server.kubectl(["create", "-f", "-", ...flags], (await generate(workspace, what, [path])).files[0].text);
  await create("crd");
  await server.kubectl(["wait", "--for=condition=Established", "crd/shoppolicies.example.com"]);
  expect(await create("instance", "--dry-run=server")).toContain("example created");
  expect(await create("rbac", "--dry-run=server")).toContain("kro:controller:shoppolicies.example.com created");
});
