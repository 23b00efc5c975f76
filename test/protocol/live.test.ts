import { join } from "node:path";
import { expect, test } from "vitest";
import {
  aggregated,
  imitation,
  kubeconfigOf,
  reply,
  resource,
  serving,
  temporaryDirectory,
  write,
} from "../cluster/support";
import { APP, definition, instance, stuckOn, unmet } from "../inspect/support";
import { rgd } from "../support/findings";
import { eventually, startServer } from "./support";

const TEXT = rgd(`
  resources:
    - id: settings
      externalRef: { apiVersion: v1, kind: ConfigMap, metadata: { name: settings } }
`);
const BASE = "/apis/kro.run/v1alpha1";
const RGD_PATH = `${BASE}/resourcegraphdefinitions/app`;

/** A cluster with the RGD and two instances, of which one waits. */
function kroCluster() {
  const resources = [resource("App"), { ...resource("ResourceGraphDefinition"), scope: "Cluster" }];
  const status = stuckOn('waiting for external reference "settings": not found');
  const items = [instance({ status }), instance({ metadata: { name: "two" } })];
  return imitation({
    ...serving("Widget"),
    "/apis": reply(200, aggregated("kro.run", [{ version: "v1alpha1", resources }])),
    [RGD_PATH]: reply(200, definition(TEXT)),
    [`${BASE}/apps`]: reply(200, { metadata: {}, items }),
  });
}

test("a lens gives the live state, a click marks the cause, and both follow the context", async () => {
  const contexts = { a: await kroCluster(), b: await kroCluster() };
  const inactive = {
    state: "Inactive",
    conditions: [unmet("KindReady", "CRD already exists and is not owned by KRO")],
  };
  contexts.b.routes[RGD_PATH] = reply(200, definition(TEXT, inactive));
  const KUBECONFIG = write(join(temporaryDirectory(), "config"), kubeconfigOf(contexts));
  const server = await startServer({ "rgd.yaml": TEXT }, { env: { KUBECONFIG } });
  const uri = server.uriOf("rgd.yaml");
  const lens = async () => (await server.request("textDocument/codeLens", { textDocument: { uri } }))[1]?.command;
  const live = () => server.rules("rgd.yaml")?.filter((rule) => rule.startsWith("live/"));
  await server.open("rgd.yaml");

  await eventually(lens).toMatchObject({ title: 'Active in context "a" · 1 of 2 instances ready' });
  await server.request("workspace/executeCommand", await lens());
  await eventually(live).toEqual(["live/missing-object"]);

  write(KUBECONFIG, kubeconfigOf(contexts, "b"));
  await eventually(live).toEqual([]);
  await eventually(lens).toMatchObject({ title: 'Inactive in context "b"' });
  await server.request("workspace/executeCommand", await lens());
  await eventually(live).toEqual(["live/inactive-rgd"]);
  expect(server.heard.findLast(({ method }) => method === "window/showMessage").params.message).toContain(
    "RGD app is Inactive. The kind `App` already belongs to",
  );

  contexts.b.routes["*"] = reply(401);
  expect(await server.request("kro/refresh", { uri })).toMatchObject({ problem: { reason: "unauthorized" } });
  expect(await lens()).toBeUndefined();
  expect(await server.request("kro/inspect", { uri, instance: { gvk: APP, name: "one" } })).toEqual({
    refusal: expect.stringContaining("cannot be read (unauthorized)"),
  });
  expect(new Set([...contexts.a.heard, ...contexts.b.heard].map(({ method }) => method))).toEqual(new Set(["GET"]));
});
