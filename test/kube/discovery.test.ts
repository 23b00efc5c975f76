import { expect, test } from "vitest";
import {
  parseAggregated,
  parseGroupVersions,
  parseResources,
  pathOf,
  viewOf,
} from "../../server/src/kube/discovery/documents";

const resource = (kind) => ({
  resource: `${kind.toLowerCase()}s`,
  responseKind: { group: "", version: "", kind },
  scope: "Cluster",
  verbs: ["list", "get"],
});
const list = (...items) => ({ kind: "APIGroupDiscoveryList", items });

test("the core group has no name, and a kind takes its group and version from the entries around it", () => {
  const resources = [resource("Node"), { resource: "only-subresources", responseKind: null, verbs: null }];
  expect(parseAggregated(list({ metadata: {}, versions: [{ version: "v1", resources }] })).kinds).toEqual([
    { group: "", version: "v1", kind: "Node", plural: "nodes", namespaced: false, verbs: ["get", "list"] },
  ]);
  expect(pathOf({ group: "", version: "v1" })).toBe("/api/v1");
});

test("a question is served, unserved or unknown", () => {
  const versions = [
    { version: "v1", resources: [resource("Widget")] },
    { version: "v2", resources: [resource("Widget")] },
    { version: "v3", freshness: "Stale" },
  ];
  const view = viewOf(parseAggregated(list({ metadata: { name: "a.io" }, versions })), {
    name: "test",
    schema: () => ({}),
  });
  expect(view.ask("a.io", "Widget", ["v0", "v2", "v1"])).toEqual({ state: "served", version: "v2" });
  expect(view.ask("a.io", "Widget", ["v3", "v1"])).toEqual({ state: "served", version: "v1" });
  expect(view.ask("a.io", "Gadget", ["v1", "v2"])).toEqual({ state: "unserved" });
  expect(view.ask("a.io", "Gadget", ["v1", "v3"])).toMatchObject({ state: "unknown", reason: "unreachable" });
  expect(view.ask("", "Gadget", ["constructor"])).toEqual({ state: "unserved" });
  expect(view.schema({ group: "a.io", version: "v1", kind: "Gadget" })).toBeUndefined();
});

test("a subresource is not a kind", () => {
  const resources = [
    { name: "deployments", kind: "Deployment", namespaced: true, verbs: ["get"] },
    { name: "deployments/status", kind: "Deployment", namespaced: true, verbs: ["get"] },
    { name: "deployments/scale", kind: "Scale", namespaced: true, verbs: ["get"] },
  ];
  const kinds = parseResources({ group: "apps", version: "v1" }, { kind: "APIResourceList", resources });
  expect(kinds.map(({ plural }) => plural)).toEqual(["deployments"]);
});

test.each([{}, null, [], "<html>", { items: [] }, { kind: "Status" }])("%j is not an empty answer", (reply) => {
  expect(parseAggregated(reply)).toBeUndefined();
  expect(parseGroupVersions(reply)).toBeUndefined();
  expect(parseResources({ group: "", version: "v1" }, reply)).toBeUndefined();
});
