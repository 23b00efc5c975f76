import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { findGraph, inspectInstance, savedObjects } from "../../server/src/api";
import { analyse } from "../support/findings";
import { NAMING, nested, patch, settings, standalone } from "../support/standalone";
import { listOf } from "./support";

const TEMPLATES = "kro-graphengine.tmpl.0123456789ab";
const owning = (manager, fieldsV1) => ({ manager, operation: "Apply", fieldsV1 });

const config = (data, { name = "config", managedFields = [owning(TEMPLATES, { "f:data": { "f:k": {} } })] } = {}) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name, namespace: "shop", uid: name, resourceVersion: "1", managedFields },
  data,
});

const READY = { conditions: [{ type: "Ready", status: "True" }] };
const failing = (reason, message) => ({
  conditions: ["Ready", reason === "InvalidGraph" ? "Accepted" : "ResourcesConverged"].map((type) => ({
    type,
    status: "False",
    reason,
    message,
  })),
});

/** Gives each warning with the text that it marks. */
async function inspected(nodes, status, ...objects) {
  const text = standalone(NAMING, ...nodes);
  const files = { "saved.json": listOf([{ ...parse(text), status }, ...objects]) };
  const { workspace, root } = await analyse(text, { files });
  const source = savedObjects(workspace, [join(root, "saved.json")]);
  const { path, gvk, namespace } = await findGraph(workspace, source, root, "shop", undefined);
  const { analysis, diagnosis } = await inspectInstance(workspace, source, path, { gvk, name: "shop", namespace });
  const warnings = analysis.findings.filter(({ severity }) => severity !== "info");
  return {
    diagnosis,
    said: warnings.map(({ rule, range, message }) => `${rule} «${text.slice(range.start, range.end)}» ${message}`),
  };
}

const inner = (data, beside = "") => nested("backend", settings("config", data, { beside }));
const APPLYING = 'apply "backend" (subgraph): apply "config": ';

test.each([
  [
    inner("k: v", `readyWhen: ["\${config.data.k == 'up'}"]`),
    failing("WaitingForReadiness", `${APPLYING}node "config": readyWhen "config.data.k == 'up'" is false: waiting`),
    /^live\/not-ready «\$\{config.data.k == 'up'\}» ConfigMap shop\/config is not ready.*`config.data.k` is `"v"`/,
  ],
  [
    inner("k: v"),
    failing(
      "ApplyFailed",
      `${APPLYING}configmaps "config" is forbidden: User "system:serviceaccount:shop:default" cannot patch resource "configmaps" in API group "" in the namespace "shop"`,
    ),
    /^live\/missing-permission «ConfigMap» .*shop:default.*roles that this Graph needs/,
  ],
  [
    inner("k: v"),
    failing("FieldManagerConflict", `${APPLYING}conflict with "helm"`),
    /^live\/foreign-object «config» .*helm/,
  ],
  [
    inner('k: "${string(naming.prefix)}"'),
    failing(
      "InvalidGraph",
      'build node "backend": compile node "config": variable at "data.k" ("string(naming.prefix)"): no',
    ),
    /^live\/inactive-rgd «\$\{string\(naming.prefix\)\}» kro refuses this Graph/,
  ],
  [
    patch("scale", "spec: { replicas: 2 }"),
    failing("WaitingForReadiness", 'apply "scale" (patch): patch target Deployment "shop/web" not found: not ready'),
    /^live\/missing-object «web» Deployment shop\/web does not exist/,
  ],
  [inner("k: v"), failing("Novel", `${APPLYING}something new`), /^live\/stalled «config» kro reports: something new/],
])("the cause is placed: %#", async (node, status, expected) => {
  const { said } = await inspected([node], status, config({ k: "v" }, { managedFields: null }));
  expect(said).toEqual([expect.stringMatching(expected)]);
});

test("a field that never arrives is found from the objects", async () => {
  const nodes = [inner("k: v"), settings("reader", 'k: "${backend.config.data.late}"')];
  const { said, diagnosis } = await inspected(nodes, failing("DataPending", "data pending"), config({ k: "v" }));
  expect(said).toEqual([expect.stringContaining("live/pending-field «${backend.config.data.late}»")]);
  expect(diagnosis.resources.map(({ id, state }) => `${id} ${state}`)).toEqual([
    "naming ready",
    "backend.config ready",
    "reader waiting",
  ]);
});

test("a Graph's own patch is no drift, and only a patch's fields are compared", async () => {
  const nodes = [inner("k: v"), settings("extra", "more: x", { name: "config", role: "patch" })];
  const managed = (manager) => [
    owning(TEMPLATES, { "f:data": { "f:k": {} } }),
    owning(manager, { "f:data": { "f:more": {} } }),
  ];
  const own = config({ k: "v", more: "x" }, { managedFields: managed("kro-graphengine.patch.a.b") });
  expect(await inspected(nodes, READY, own)).toMatchObject({ said: [], diagnosis: { state: "ready" } });
  const { said } = await inspected(
    nodes.slice(1),
    READY,
    config({ k: "v", more: "z" }, { managedFields: managed("helm") }),
  );
  expect(said).toEqual([
    expect.stringMatching(/^live\/changed-field .*the Graph renders.*`helm`. A patch does not take/),
  ]);
});

test("an object that the status lists and the file lacks is to be pruned", async () => {
  const managedResources = [{ nodeID: "old", apiVersion: "v1", kind: "ConfigMap", namespace: "shop", name: "old" }];
  const { said } = await inspected([], { ...READY, managedResources }, config({ k: "v" }, { name: "old" }));
  expect(said).toEqual([expect.stringMatching(/^live\/out-of-date .*shop\/old for this Graph.*prunes it/)]);
});
