import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { gvkOf } from "../../server/src/kube/gvk";
import { ApplySet, selectedLabels } from "../../server/src/kube/ownership/applyset";
import { driftOf } from "../../server/src/kube/ownership/drift";
import { bundledKubernetes } from "../../server/src/kube/schema/bundled";
import { stepsText } from "../../server/src/rules/live/shared/inspection";

// Read from a real API server, after `applied.json` was applied as kro does it.
const capture = (name) => JSON.parse(readFileSync(new URL(`fixtures/live/${name}.json`, import.meta.url), "utf8"));
const applied = (kind) => capture("applied").items.find((item) => item.kind === kind);

function drift(
  live,
  declared = applied(live.kind),
  schema = bundledKubernetes().schema(gvkOf(live.apiVersion, live.kind)),
) {
  return driftOf(declared, live, schema)
    .map(({ kind, steps, managers }) => [kind, stepsText(steps), ...managers.map(({ name }) => name)].join(" "))
    .map((line) => line.replace("spec.template.spec.containers", ""))
    .sort();
}

const LASTING = ["added [name=app].env[name=EXTRA] kubectl-edit", "added metadata.labels.team kubectl-label"];
const FORCED = ["added [name=sidecar] argocd-controller", "shared [name=app].env[name=MODE].value argocd-controller"];
const EDITED = [
  "changed [name=app].image kubectl-edit",
  "changed spec.replicas kubectl",
  "removed [name=app].env[name=DEBUG]",
];

test.each([
  ["01-deployment-applied", []],
  ["02-deployment-scaled", ["changed spec.replicas kubectl"]],
  ["03-deployment-labelled-edited", [...LASTING, ...EDITED]],
  ["04-deployment-forced", [...LASTING, ...EDITED, ...FORCED, "changed [name=app].args argocd-controller"]],
  ["05-deployment-reapplied", [...LASTING, ...FORCED]],
  ["06-service-selector-patched", ["changed spec.selector kubectl-patch"]],
  ["09-secret-stringdata", []],
])("%s", (name, expected) => expect(drift(capture(name))).toEqual(expected.toSorted()));

test("a custom resource's lists are matched as its own schema says", () => {
  const routes = {
    "x-kubernetes-list-type": "map",
    "x-kubernetes-list-map-keys": ["port", "protocol"],
    items: { properties: { port: {}, protocol: { default: "TCP" }, target: {} } },
  };
  const properties = { routes, tags: { "x-kubernetes-list-type": "set" }, plain: {}, size: { default: 1 } };
  expect(drift(capture("08-widget-lists"), applied("Widget"), { properties: { spec: { properties } } })).toEqual([
    "added spec.routes[port=80,protocol=UDP] kubectl-patch",
    "added spec.tags[z] kubectl-patch",
    "changed spec.plain kubectl-patch",
  ]);
});

function edited(change, live = capture("01-deployment-applied")) {
  const declared = applied("Deployment");
  change(declared.spec.template.spec.containers[0], declared.spec, declared);
  return drift(live, declared);
}

test.each([
  ["a null that the server defaults", (_, spec) => Object.assign(spec, { replicas: null }), []],
  ["a keyed list in another order", (app) => app.env.reverse(), []],
  ["an atomic list in another order", (app) => app.args.reverse(), ["changed [name=app].args"]],
  ["a quantity as a number", (app) => Object.assign(app.resources.requests, { cpu: 0.5, memory: 2 ** 30 }), []],
  [
    "another quantity",
    (app) => Object.assign(app.resources.requests, { memory: "1G" }),
    ["changed [name=app].resources.requests.memory"],
  ],
  ["nulls and empty collections", (app) => Object.assign(app, { command: null, lifecycle: {}, volumeMounts: [] }), []],
  [
    "a label that kro overwrites",
    (_, __, { metadata }) => Object.assign(metadata.labels, { "app.kubernetes.io/managed-by": "me" }),
    [],
  ],
  [
    "a key that only a prototype has",
    (_, __, { metadata }) => Object.assign(metadata.labels, { constructor: "a" }),
    ["removed metadata.labels.constructor"],
  ],
  ["a field that kro applied and the RGD lacks", (app) => delete app.args, ["added [name=app].args"]],
  [
    "a false that kro never sent",
    (_, spec) => Object.assign(spec.template.spec, { automountServiceAccountToken: false }),
    ["removed spec.template.spec.automountServiceAccountToken"],
  ],
  [
    "a whole structure",
    (app) => Object.assign(app, { livenessProbe: { periodSeconds: 1, failureThreshold: 2 } }),
    ["removed [name=app].livenessProbe"],
  ],
])("declaring %s", (_, change, expected) => expect(edited(change)).toEqual(expected));

test("text that only looks like a quantity is compared as text", () => {
  const live = capture("01-deployment-applied");
  live.spec.template.spec.containers[0].env[0].value = "500m";
  expect(edited((app) => Object.assign(app.env[0], { value: "0.5" }), live)).toEqual([
    "changed [name=app].env[name=MODE].value",
  ]);
});

test("an object's creator is not blamed for its defaults, and an autoscaler is named", () => {
  const live = capture("01-deployment-applied");
  const declared = applied("Deployment");
  delete declared.spec.replicas;
  delete live.metadata.managedFields.find(({ manager }) => manager === "kro.run/applyset").fieldsV1["f:spec"][
    "f:replicas"
  ];
  Object.assign(live.spec, { replicas: 1, revisionHistoryLimit: 3 });
  const created = { "f:progressDeadlineSeconds": {}, "f:revisionHistoryLimit": {}, "f:strategy": { "f:type": {} } };
  live.metadata.managedFields.push(
    { manager: "kubectl-create", operation: "Update", fieldsV1: { "f:spec": created } },
    { manager: "kube-controller-manager", subresource: "scale", fieldsV1: { "f:spec": { "f:replicas": {} } } },
  );
  expect(drift(live, declared)).toEqual([
    "added spec.replicas kube-controller-manager",
    "added spec.revisionHistoryLimit kubectl-create",
  ]);
});

test("an instance's ApplySet has kro's id, and prunes among the kinds that it applies or recorded", () => {
  const instance = capture("10-instance");
  const set = new ApplySet(instance, [{ apiVersion: "batch/v1", kind: "Job", metadata: { namespace: "jobs" } }]);
  expect([set.id, set.namespaces]).toEqual([instance.metadata.labels["applyset.kubernetes.io/id"], ["shop", "jobs"]]);
  const kinds = [
    ["batch/v1", "Job"],
    ["v1", "Service"],
    ["serving.knative.dev/v1", "Service"],
    ["v1", "ConfigMap"],
  ];
  expect(kinds.map((kind) => set.prunes(gvkOf(...kind)))).toEqual([true, true, false, false]);
});

test("ownership labels are found in selectors, and nowhere else", () => {
  expect(selectedLabels(capture("07-endpointslice-inherited"))).toEqual([]);
  const selector = {
    matchLabels: { app: "a", "kro.run/owned": "true" },
    matchExpressions: [{ key: "kro.run/node-id" }],
  };
  expect(selectedLabels({ apiVersion: "policy/v1", kind: "PodDisruptionBudget", spec: { selector } })).toEqual([
    { path: ["spec", "selector"], label: "kro.run/owned" },
    { path: ["spec", "selector"], label: "kro.run/node-id" },
  ]);
});
