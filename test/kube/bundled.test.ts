import { expect, test, vi } from "vitest";
import { gvkName, gvkOf } from "../../server/src/kube/gvk";
import { bundledKubernetes } from "../../server/src/kube/schema/bundled";

const kubernetes = bundledKubernetes();
const schemaOf = (apiVersion, kind) => kubernetes.schema(gvkOf(apiVersion, kind));

test("answers as a server with the default APIs does", () => {
  expect(kubernetes.name).toMatch(/^Kubernetes 1\.\d+$/);
  expect(bundledKubernetes()).toBe(kubernetes);
  expect(kubernetes.ask("", "ConfigMap", ["v1"])).toEqual({ state: "served", version: "v1" });
  expect(kubernetes.ask("autoscaling", "HorizontalPodAutoscaler", ["v2beta1", "v1", "v2"]).version).toBe("v1");
  expect(kubernetes.ask("extensions", "Ingress", ["v1beta1"])).toEqual({ state: "unserved" });
  expect(kubernetes.ask("example.com", "Widget", ["v1"])).toEqual({ state: "unserved" });
});

test("every kind has a schema, and a subresource is not a kind", () => {
  expect(kubernetes.kinds.filter((kind) => !kubernetes.schema(kind)?.properties).map(gvkName)).toEqual([]);
  expect(kubernetes.kinds.map(({ kind }) => kind)).not.toContain("Scale");
  expect(kubernetes.kinds.find(({ kind }) => kind === "Namespace")).toMatchObject({
    plural: "namespaces",
    namespaced: false,
  });
});

test("list keys belong to the schema, not to the property's name", () => {
  const container = schemaOf("v1", "Pod").properties.spec.properties.containers.items;
  const service = schemaOf("v1", "Service").properties.spec;
  expect(container.properties.ports["x-kubernetes-list-map-keys"]).toEqual(["containerPort", "protocol"]);
  expect(service.properties.ports["x-kubernetes-list-map-keys"]).toEqual(["port", "protocol"]);
  expect(service.properties.ports.items.properties.protocol.default).toBe("TCP");
});

test("descriptions reach schemas handed out before and after they are loaded", async () => {
  // Another test may have loaded the descriptions into the shared module.
  vi.resetModules();
  const { bundledKubernetes, loadDescriptions, objectMetaSchema } = await import(
    "../../server/src/kube/schema/bundled"
  );
  const lookUp = () => bundledKubernetes().schema(gvkOf("apps/v1", "Deployment"));
  const deployment = lookUp();
  expect(deployment.properties.spec.description).toBeUndefined();
  await loadDescriptions();
  expect(lookUp()).toBe(deployment);
  expect(deployment.properties.spec.description).toContain("desired behavior of the Deployment");
  expect(objectMetaSchema().description).toContain("ObjectMeta is metadata");
  expect(objectMetaSchema().properties.labels.description).toContain("Map of string keys");
});
