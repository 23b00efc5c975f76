import { join } from "node:path";
import { expect, test } from "vitest";
import { imitation, kubeconfigOf, serving, temporaryDirectory, write } from "../cluster/support";
import { configMap, stateText } from "../terraform/support";
import { eventually, startServer } from "./support";

test("an import knows a kind that was installed after the cluster last answered", async () => {
  const cluster = await imitation(serving("Gadget"));
  const KUBECONFIG = write(join(temporaryDirectory(), "config"), kubeconfigOf({ a: cluster }));
  const manifest = configMap("it", { apiVersion: "example.com/v1", kind: "Widget" });
  const server = await startServer({ "a.tfstate": stateText({ name: "it", manifest }) }, { env: { KUBECONFIG } });
  const importInto = async (out) => {
    const request = { state: server.uriOf("a.tfstate"), out: server.uriOf(out), kind: out, except: [] };
    return (await server.request("kro/importTerraform", request)).report;
  };
  await eventually(async () => (await server.request("kro/status", {})).state).not.toBe("disabled");
  expect(await importInto("Early")).toContain("does not serve");
  Object.assign(cluster.routes, serving("Widget", "B2"));
  const report = await importInto("Late");
  expect(report).toContain("Imported 1 object");
  expect(report).not.toContain("does not serve");
});
