import { expect, test } from "vitest";
import { parse } from "yaml";
import { cli } from "../support/cli";
import { folder } from "../support/files";
import { rgd } from "../support/findings";
import { settings, standalone } from "../support/standalone";
import { apiServer } from "./support";

const notes = (size, suffix) =>
  rgd(`
    schema:
      spec:
        size: string | default=${size}
    resources:
      - id: note
        template:
          apiVersion: v1
          kind: ConfigMap
          metadata: { name: "\${schema.metadata.name}-${suffix}" }
          data: { size: "\${schema.spec.size}" }
  `);

const RGD_CRD = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "resourcegraphdefinitions.kro.run" },
  spec: {
    group: "kro.run",
    scope: "Cluster",
    names: { kind: "ResourceGraphDefinition", plural: "resourcegraphdefinitions" },
    versions: [
      {
        name: "v1alpha1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } },
      },
    ],
  },
};

test("the old side is the live RGD, and its instances keep their stored defaults", async () => {
  const server = await apiServer();
  const run = (text, ...args) =>
    cli(folder({ "app.yaml": text }), [...args, "--format", "json"], { env: { KUBECONFIG: server.kubeconfig } });
  const live = notes("small", "a");
  await server.apply(RGD_CRD, JSON.parse((await run(live, "generate", "crd", "app.yaml")).stdout));
  await server.kubectl(["wait", "--for=condition=Established", "crd", "--all"]);
  const instance = (name) => ({
    apiVersion: "kro.run/v1alpha1",
    kind: "App",
    metadata: { name, namespace: "default" },
    spec: {},
  });
  await server.apply(parse(live), instance("one"), instance("two"));

  const plan = async (text) => JSON.parse((await run(text, "plan", "--cluster")).stdout);
  expect(await plan(notes("large", "a"))).toMatchObject({ instances: [], unchanged: 2 });
  const { instances } = await plan(notes("small", "b"));
  expect(instances.flatMap(({ changes }) => changes.map(({ action, name }) => `${action} ${name}`))).toEqual([
    "create one-b",
    "delete one-a",
    "create two-b",
    "delete two-a",
  ]);

  const names = { kind: "Graph", plural: "graphs" };
  await server.apply({
    ...RGD_CRD,
    metadata: { name: "graphs.kro.run" },
    spec: { ...RGD_CRD.spec, scope: "Namespaced", names },
  });
  await server.kubectl(["wait", "--for=condition=Established", "crd", "--all"]);
  const graph = (value) => standalone(settings("note", `k: ${value}`)).replace("namespace: shop", "namespace: default");
  await server.apply(parse(graph("old")));
  expect((await plan(graph("new"))).instances).toMatchObject([
    { kind: "Graph", changes: [{ action: "update", fields: [{ path: "data.k", before: "old", after: "new" }] }] },
  ]);
});
