// The messages are those of the kro 0.9.4 controller and Kubernetes 1.34, with the names changed.
import { describe, expect, test } from "vitest";
import { overviewOf } from "../../server/src/api";
import { rgd } from "../support/findings";
import { child, definition, inspectSaved, instance, stuckOn, unmet } from "./support";

/** An RGD with a ConfigMap `first`, and then `resources`. */
const graph = (resources, schema = "") =>
  rgd(`schema:
  apiVersion: v1alpha1
  kind: ${resources.includes("«") || schema.includes("«") ? "App" : "«App»"}
  spec: { text: string, count: integer, names: "[]string", flag: boolean }
${schema}
resources:
  - id: first
    template: { apiVersion: v1, kind: ConfigMap, metadata: { name: first }, data: { a: b } }
${resources.replace(/^/gm, "  ")}`);

/** The resource `it`. `keys` stand beside its template, and `body` in it. */
const it = ({ id = "it", keys = "", type = "apiVersion: v1, kind: ConfigMap", metadata = "name: it", body = "" }) =>
  `- id: ${id}\n  ${keys}\n  template: { ${type}, metadata: { ${metadata} }, ${body} }`;
const reference = (metadata, keys = "") =>
  `- id: it\n  ${keys}\n  externalRef: { apiVersion: v1, kind: ConfigMap, metadata: { ${metadata} } }`;

const FIRST = child("first", { data: { a: "b" } });
const SERVICE = "apiVersion: v1, kind: Service";
const JOB = "apiVersion: batch/v1, kind: Job";
const pod = (container) =>
  `spec: { template: { spec: { restartPolicy: Never, containers: [{ name: a, ${container} }] } } }`;
const EACH = 'forEach: [{ name: "${schema.spec.names}" }]';
const DELETED = { deletionTimestamp: "2026-01-01T00:00:00Z" };
const HELD = { ...DELETED, finalizers: ["example.com/hold"] };

const failed = (message) => `resource reconciliation failed: ${message}`;
const applied = (message) => failed(`apply results contain errors: ${message}`);
const pending = (message) => failed(`waiting for unresolved resource: gvr "/v1, Resource=configmaps": ${message}`);
const denial = (verb, type) => `User "kro" cannot ${verb} resource "${type}" in API group "" in the namespace "shop"`;
const POLICY = `configmaps "it" is forbidden: ValidatingAdmissionPolicy 'p' with binding 'p' denied request: kept`;

/** Expects one warning for each marked range, and `says` in their text, each as `rule: message`. */
async function expectCause({ resources = "", schema = "", kro = "", objects = [], says, ...fields }) {
  const text = graph(resources, schema);
  const status = stuckOn(kro, fields.metadata?.deletionTimestamp ? "DELETING" : "IN_PROGRESS");
  const inspected = await inspectSaved(text, [instance({ status, ...fields }), FIRST, ...objects]);
  expect(inspected.said.join("\n")).toMatch(says);
  expect(inspected.marked).toBe(text);
  return inspected;
}

const cases = (table) => test.each(Object.entries(table))("%s", (_name, each) => expectCause(each));

describe("a wait", () =>
  cases({
    "the readyWhen that is false, with what it read": {
      resources: it({ keys: `readyWhen: ['\${it.data.a != ""}', '«\${it.data.a == "yes"}»']` }),
      objects: [child("it", { data: { a: "no" } })],
      kro: applied(
        String.raw`waiting for node "it": readyWhen condition evaluated to false: "it.data.a == \"yes\"" (waiting for readiness)`,
      ),
      says: 'live/not-ready: ConfigMap shop/it is not ready. kro waits for `it.data.a == "yes"`: `it.data.a` is `"no"`.',
    },
    "a readyWhen that reads what a member lacks": {
      resources: it({ keys: `${EACH}\n  readyWhen: ["«\${each.data.a != ''}»"]`, metadata: 'name: "${name}"' }),
      spec: { names: ["x", "z"] },
      objects: [child("x", { data: { a: "b" } }), child("z")],
      kro: applied(
        `waiting for node "it": node "it": failed to evaluate readyWhen "each.data.a != ''" (item 1) (waiting for readiness)`,
      ),
      says: /not-ready: ConfigMap shop\/z .* `each.data` is absent/,
    },
    "the pending part of a string": {
      resources: it({ body: 'data: { a: "${first.data.a}.«${first.data.host}»" }' }),
      kro: pending(
        'node "it": failed to evaluate expression: eval "${first.data.a}.${first.data.host}": no such key: host (data pending)',
      ),
      says: /pending-field: .* `first.data.host` is absent from ConfigMap shop\/first/,
    },
    "a collection's list, of which kro names nothing": {
      resources: it({ keys: 'forEach: [{ name: "«${schema.spec.names}»" }]', metadata: 'name: "${name}"' }),
      kro: pending("data pending"),
      says: /pending-field: .* absent from the instance/,
    },
    "a field of an object that kro has only just made": {
      resources: it({ body: 'data: { a: "«${first.data.host}»" }' }),
      kro: pending(
        'node "it": dependent node "first" not ready: node "first": no observed state: waiting for readiness (data pending)',
      ),
      says: "live/pending-field",
    },
    "an absent reference": {
      resources: reference('name: «"${schema.spec.text}"»'),
      spec: { text: "settings" },
      kro: applied('waiting for external reference "it": not found'),
      says: "live/missing-object: ConfigMap shop/settings does not exist.",
    },
    "a reference that is not ready": {
      resources: reference("name: it", 'readyWhen: ["«${has(it.data)}»"]'),
      objects: [child("it", { metadata: { labels: {} } })],
      kro: applied(
        'waiting for external reference "it": readyWhen condition evaluated to false: "has(it.data)" (waiting for readiness)',
      ),
      says: "live/not-ready",
    },
  }));

describe("an expression that fails", () =>
  cases({
    "in a string": {
      resources: it({ body: 'data: { a: "${first.data.a}-«${string(1 / schema.spec.count)}»" }' }),
      spec: { count: 0 },
      kro: failed('node "it": eval "${first.data.a}-${string(1 / schema.spec.count)}": division by zero'),
      says: /failed-expression: .* division by zero\.$/,
    },
    "in includeWhen": {
      resources: it({ keys: 'includeWhen: ["«${schema.spec.flag}»"]' }),
      kro: failed('includeWhen "schema.spec.flag": eval "schema.spec.flag": no such key: flag'),
      says: /failed-expression: .* no such key: flag/,
    },
    "in forEach": {
      resources: it({
        keys: 'forEach: [{ i: "«${lists.range(1 / schema.spec.count)}»" }]',
        metadata: 'name: "a${string(i)}"',
      }),
      spec: { count: 0 },
      kro: failed('forEach "i": eval "lists.range(1 / schema.spec.count)": division by zero'),
      says: "live/failed-expression",
    },
    "in readyWhen": {
      resources: it({ keys: 'readyWhen: ["«${int(it.data.a) > 0}»"]' }),
      objects: [child("it", { data: { a: "b" } })],
      kro: applied(
        `node "it": failed to evaluate readyWhen expression: "int(it.data.a) > 0" (eval "int(it.data.a) > 0": type conversion error from 'string' to 'int')`,
      ),
      says: /failed-expression: .* to 'int'\.$/,
    },
    "in status, which kro then never writes": {
      schema: '  status: { share: "«${size(first.data) / schema.spec.count}»" }',
      spec: { count: 0 },
      status: undefined,
      says: /failed-expression: .* cannot write the instance's status/,
    },
  }));

describe("a refusal", () =>
  cases({
    "of a collection's member, on its field": {
      resources: it({
        keys: EACH,
        type: SERVICE,
        metadata: 'name: "${name}"',
        body: 'spec: { ports: [{ port: «"${schema.spec.count}"» }] }',
      }),
      spec: { names: ["x", "z"], count: 70000 },
      kro: applied(
        'collection item 1: Service "z" is invalid: [spec.ports[0].port: Invalid value: 70000: must be between 1 and 65535, inclusive, spec.ports[0].targetPort: Invalid value: 70000: must be between 1 and 65535, inclusive]',
      ),
      says: /refused-object: The API server refuses to apply Service shop\/z: .* between 1 and 65535/,
    },
    "of a label, which is named by its value": {
      resources: it({ metadata: 'name: it, labels: { a: b, team: «"${schema.spec.text}"» }' }),
      spec: { text: "not ok" },
      kro: applied(
        'ConfigMap "it" is invalid: metadata.labels: Invalid value: "not ok": a valid label must be an empty string',
      ),
      says: "live/refused-object",
    },
    "of a quantity, which is named by nothing": {
      resources: it({
        type: JOB,
        body: pod('image: a, resources: { requests: { cpu: "1", memory: «"${schema.spec.text}"» } }'),
      }),
      spec: { text: "lots" },
      kro: applied(
        "failed to convert new object (shop/it; batch/v1, Kind=Job) to proper version: unable to convert unstructured object to batch/v1, Kind=Job: quantities must match the regular expression",
      ),
      says: /refused-object: .* quantities must match/,
    },
    "of an update, with the edit that caused it": {
      resources: it({ type: JOB, body: pod('image: «"${schema.spec.text}"»').replace("template", "«template»") }),
      spec: { text: "new" },
      objects: [
        child("it", {
          apiVersion: "batch/v1",
          kind: "Job",
          spec: { template: { spec: { restartPolicy: "Never", containers: [{ name: "a", image: "old" }] } } },
        }),
      ],
      kro: applied(
        `Job.batch "it" is invalid: spec.template: Invalid value: {"Spec":{${'"Volumes":null,'.repeat(60)}}}: field is immutable`,
      ),
      says: /refuses to update Job shop\/it: spec.template: field is immutable\. .*\n.*containers\[0\].image` .* refuses to change it/,
    },
    "for a missing namespace": {
      resources: it({ metadata: "name: it, namespace: «nowhere»" }),
      kro: applied('namespaces "nowhere" not found'),
      says: "live/refused-object",
    },
    "by a policy": {
      resources: it({ id: "«it»" }),
      kro: applied(POLICY),
      says: /refused-object: .* denied request: kept/,
    },
    "by a webhook, which names no object": {
      resources: it({ id: "«it»" }),
      kro: applied(
        'Internal error occurred: failed calling webhook "check.example.com": failed to call webhook: service "none" not found',
      ),
      says: /refused-object: .* ConfigMap shop\/it/,
    },
    "of a Secret, without its value": {
      resources: it({
        type: "apiVersion: v1, kind: Secret",
        metadata: 'name: it, labels: { a: «"${schema.spec.text}"» }',
      }),
      spec: { text: "not ok" },
      kro: applied(
        'Secret "it" is invalid: metadata.labels: Invalid value: "not ok": a valid label must be an empty string',
      ),
      says: /Invalid value: \(secret\)\.$/,
    },
    "of another instance's object": {
      resources: it({ metadata: "name: «it»" }),
      objects: [
        child("it", {
          metadata: {
            labels: {
              "applyset.kubernetes.io/part-of": "x",
              "kro.run/instance-kind": "App",
              "kro.run/instance-name": "two",
            },
          },
        }),
      ],
      kro: applied(
        'resource belongs to a different ApplySet: shop/it (/v1, Kind=ConfigMap) belongs to ApplySet "x", cannot reassign to "y"',
      ),
      says: "live/foreign-object: ConfigMap shop/it belongs to App two",
    },
    "for kro's own lack of a permission": {
      resources: it({ type: "apiVersion: v1, kind: «ServiceAccount»" }),
      kro: failed(`serviceaccounts "it" is forbidden: ${denial("get", "serviceaccounts")}`),
      says: "live/missing-permission: kro, as `kro`, may not get `serviceaccounts` in namespace `shop`.",
    },
    "of a role that grants more than kro has": {
      resources: it({ type: "apiVersion: rbac.authorization.k8s.io/v1, kind: «Role»" }),
      kro: applied(
        'roles.rbac.authorization.k8s.io "it" is forbidden: user "kro" (groups=["system:authenticated"]) is attempting to grant RBAC permissions not currently held:\n{APIGroups:[""], Resources:["pods"], Verbs:["get"]}',
      ),
      says: /missing-permission: .* grant what it does not hold itself: .*pods/,
    },
    "beside a wait, each as a warning": {
      resources: `${it({ id: "«it»" })}\n${reference("name: «settings»").replace("id: it", "id: settings")}`,
      kro: applied(`waiting for external reference "settings": not found\n${POLICY}`),
      says: /^live\/refused-object.*\nlive\/missing-object/,
    },
  }));

describe("an object that does not go", () =>
  cases({
    "a finalizer holds up the instance's deletion": {
      resources: it({ id: "«it»" }),
      metadata: DELETED,
      objects: [child("it", { metadata: HELD })],
      kro: "deleting resources",
      says: "live/blocked-deletion: ConfigMap shop/it is being deleted, but the finalizer `example.com/hold` holds it.",
    },
    "the instance has a finalizer of its own": {
      metadata: HELD,
      kro: "deleting resources",
      says: /instance is being deleted, but the finalizer/,
    },
    "a policy holds up the deletion": {
      resources: it({ id: "«it»" }),
      metadata: DELETED,
      objects: [child("it")],
      kro: `deletion blocked: delete shop/it: ${POLICY}`,
      says: /blocked-deletion: kro cannot delete ConfigMap shop\/it: .* The instance stays/,
    },
    "a policy holds up a prune": {
      resources: it({ id: "«it»", keys: 'includeWhen: ["${false}"]' }),
      objects: [child("it")],
      kro: failed(`prune failed: delete shop/it: ${POLICY}`),
      says: /blocked-deletion: kro cannot delete ConfigMap shop\/it: .* no longer renders it/,
    },
    "a finalizer holds up a prune, though the state is ACTIVE": {
      resources: it({ id: "«it»", keys: 'includeWhen: ["${false}"]' }),
      objects: [child("it", { metadata: HELD })],
      status: { state: "ACTIVE", conditions: [unmet("Ready", failed("cluster mutated"))] },
      says: /blocked-deletion: .* not ready until it is gone/,
    },
    "someone else has deleted it": {
      resources: it({ id: "«it»" }),
      objects: [child("it", { metadata: HELD })],
      kro: 'resource "shop/it" for node "it" is currently being deleted; waiting for deletion to complete before continuing reconciliation',
      says: /blocked-deletion: .* `example.com\/hold` .* kro applies nothing/,
    },
    "the instance's inventory was edited": {
      metadata: DELETED,
      kro: "deletion blocked: validate deletion inventory: missing required applyset.kubernetes.io/contains-group-kinds annotation",
      says: /stalled: .* Put them back/,
    },
  }));

describe("anything else is quoted on the line that it points to", () => {
  const named = it({ metadata: 'name: «"${schema.spec.text}"»' });
  const stalled = (resources, spec, message) => ({
    resources,
    spec,
    kro: failed(message),
    says: `live/stalled: kro reports: ${message}`,
  });
  cases({
    "an empty name": stalled(named, { text: "" }, "name is required"),
    "a name with a slash": stalled(named, { text: "a/b" }, `invalid resource name "a/b": [may not contain '/']`),
    "two resources with one name": stalled(
      named,
      { text: "first" },
      "found resources with conflicts: resourceID: it conflicts with resourceID: first",
    ),
    "two members with one name": stalled(
      it({ keys: EACH, metadata: 'name: «"${name}"»' }),
      { names: ["x", "x"] },
      'node "it" identity collision: duplicate identity: /v1/ConfigMap//x',
    ),
    "no namespace": stalled(
      it({ metadata: 'name: it, namespace: «"${schema.spec.text}"»' }),
      { text: "" },
      'node "it" is namespaced and must resolve metadata.namespace when the instance is cluster-scoped',
    ),
    "a collection that is too large": stalled(
      `${it({ id: "few", keys: EACH, metadata: 'name: "${name}"' })}\n${it({ keys: 'forEach: [{ i: «"${lists.range(1200)}"» }]', metadata: 'name: "a${string(i)}"' })}`,
      { names: ["x"] },
      "collection size of 1200 is over the maximum collection size of 1000",
    ),
    "a bad selector": stalled(
      reference('selector: { matchLabels: { z: b, a: «"${schema.spec.text}"» } }'),
      { text: "not ok" },
      'invalid label selector for it: values[0][a]: Invalid value: "not ok"',
    ),
    "a kind whose CRD has gone": stalled(
      it({ type: "apiVersion: example.com/v1, kind: «Gadget»" }),
      {},
      "the server could not find the requested resource",
    ),
    "a graph that did not compile": {
      status: { state: "ERROR", conditions: [unmet("GraphResolved", "latest issued graph revision 2 failed")] },
      says: "inspect rgd/NAME",
    },
  });
});

describe("where the RGD writes its own conditions, the objects tell", () => {
  const condition = (test, [open, close] = ["", ""]) =>
    `  status:\n    conditions: ["${open}\${runtime.newCondition({type: 'Ready', status: ${test} ? 'True' : 'False'})}${close}"]`;
  const status = (state) => ({ state, conditions: [unmet("Ready", "")] });
  cases({
    "a readyWhen": {
      schema: condition("has(it.data)"),
      resources: it({ keys: 'readyWhen: ["«${has(it.data)}»"]' }),
      objects: [child("it")],
      status: status("IN_PROGRESS"),
      says: "live/not-ready: ConfigMap shop/it",
    },
    "an invalid object": {
      schema: condition("has(it.spec)"),
      resources: it({ type: SERVICE, body: 'spec: { ports: [{ port: «"${schema.spec.count}"» }] }' }),
      spec: { count: 70000 },
      status: status("ERROR"),
      says: /refused-object: kro gives no reason, .* from 1 to 65535/,
    },
    "a condition that fails": {
      schema: condition("int(first.data.a) > 0", ["«", "»"]),
      status: { state: "ERROR" },
      says: /failed-expression: .* not an int\.$/,
    },
    "a Ready that is false": {
      schema: condition("first.data.a == 'yes'", ["«", "»"]),
      status: status("ACTIVE"),
      says: 'live/not-ready: The RGD\'s own condition `Ready` is False: `first.data.a` is `"b"`.',
    },
  });
});

test("a suspended instance is stuck, though its state is ACTIVE", () =>
  expectCause({
    metadata: { annotations: { "kro.run/reconcile": "suspended" } },
    status: { state: "ACTIVE" },
    says: "live/suspended",
  }));

test("an instance that kro has only just changed is not stuck", async () => {
  const status = {
    state: "ACTIVE",
    conditions: ["ResourcesReady", "Ready"].map((type) => unmet(type, failed("cluster mutated"))),
  };
  expect((await inspectSaved(graph(""), [instance({ status }), FIRST])).said).toEqual([]);
});

const waitFor = (id, expression) =>
  applied(`waiting for node "${id}": readyWhen condition evaluated to false: "${expression}" (waiting for readiness)`);

test("a child that is not ready gives its unmet conditions and its latest warnings", () => {
  const event = (name, type, lastTimestamp, uid = "uid-it") =>
    child(name, {
      kind: "Event",
      metadata: { labels: {} },
      type,
      reason: name,
      message: "m",
      lastTimestamp,
      involvedObject: { uid },
    });
  const conditions = [
    unmet("Synced", "fine", "True"),
    unmet("Available", "no replicas"),
    unmet("Failed", "quota", "True"),
  ];
  return expectCause({
    resources: it({ keys: 'readyWhen: ["«${has(it.data)}»"]' }),
    objects: [
      child("it", { status: { conditions } }),
      event("Old", "Warning", "1"),
      event("New", "Warning", "2"),
      event("Fine", "Normal", "3"),
      event("Other", "Warning", "4", "x"),
    ],
    kro: waitFor("it", "has(it.data)"),
    says: /absent\. Its condition `Available` is False: no replicas\. Its condition `Failed` is True: quota\. It has a warning event \(New\): m\. It has a warning event \(Old\): m\.$/,
  });
});

test("the tree has each resource's state, and a nested instance's cause in turn", async () => {
  const inner = definition(
    rgd(`schema: { apiVersion: v1alpha1, kind: Db }\nresources:\n${reference("name: login")}`).replace(
      /^ {2}schema:\n.*\n.*\n/m,
      "",
    ),
  );
  const type = { apiVersion: "kro.run/v1alpha1", kind: "Db" };
  const { diagnosis } = await expectCause({
    resources: [
      it({
        id: "db",
        keys: `readyWhen: ["«\${db.status.state == 'ACTIVE'}»"]`,
        type: "apiVersion: kro.run/v1alpha1, kind: Db",
        metadata: "name: db",
      }),
      it({ body: 'data: { a: "${db.metadata.name}" }' }),
      it({ id: "extra", keys: 'includeWhen: ["${false}"]', metadata: "name: extra" }),
    ].join("\n"),
    objects: [
      { ...inner, metadata: { name: "db" } },
      child("db", {
        ...type,
        metadata: { labels: { "kro.run/resource-graph-definition-name": "db" } },
        status: stuckOn(applied('waiting for external reference "it": not found')),
      }),
    ],
    kro: waitFor("db", "db.status.state == 'ACTIVE'"),
    says: "its first cause is: ConfigMap shop/login does not exist.",
  });
  expect(overviewOf(diagnosis).slice(0, -1)).toEqual([
    "App shop/one is IN_PROGRESS.",
    "├─ first  ready    ConfigMap shop/first",
    "├─ db     waiting  Db shop/db",
    "│  └─ it  waiting  ConfigMap shop/login",
    "├─ it     waiting  It reads `db`.",
    "└─ extra  skipped  `includeWhen` is false: `false`.",
  ]);
});

test("a guard that strips kro's own labels is told from the objects, with the orphan that it left", async () => {
  const labels = { "kro.run/instance-id": "uid-one" };
  const fieldsV1 = {
    "f:data": { "f:a": {} },
    "f:metadata": { "f:labels": { "f:applyset.kubernetes.io/part-of": {}, "f:kro.run/instance-id": {} } },
  };
  const metadata = { labels, managedFields: [{ manager: "kro.run/applyset", operation: "Apply", fieldsV1 }] };
  const objects = ["first", "old"].map((name) => child(name, { metadata, data: { a: "b" } }));
  expect((await inspectSaved(graph(""), [instance(), ...objects])).said).toEqual([
    expect.stringMatching(/^live\/stripped-labels: ConfigMap shop\/old is an orphan/),
    expect.stringMatching(/^live\/stripped-labels: kro applied ConfigMap shop\/first .* does not exempt kro's user/),
  ]);
});
