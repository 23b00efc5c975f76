// Inspecting what an import from Terraform wrote.
import { expect, test } from "vitest";
import { parse } from "yaml";
import { bundledKubernetes } from "../../server/src/kube/schema/bundled";
import { definitionIn } from "../../server/src/kube/schema/catalog";
import { choose } from "../../server/src/terraform/choose";
import { toRgd } from "../../server/src/terraform/rgd";
import { stateOf } from "../terraform/support";
import { child, inspectSaved, instance, stuckOn } from "./support";

const imported = (resource) =>
  toRgd(choose(stateOf(resource), {}).chosen, "App", (gvk) => definitionIn(bundledKubernetes(), "bundled", gvk)).rgd;

const manifest = (kind, data) => ({ apiVersion: "v1", kind, metadata: { name: "db", namespace: "shop" }, data });

const managers = (manager, key) => [
  { manager: "kro.run/applyset", operation: "Apply", fieldsV1: { "f:metadata": { "f:labels": {} } } },
  { manager, operation: "Apply", fieldsV1: { "f:data": { [`f:${key}`]: {} } } },
];

test("a sensitive value is in no difference and no refusal", async () => {
  const text = imported({ name: "db", manifest: manifest("ConfigMap", { url: "x" }), sensitive: [["data", "url"]] });
  const [field] = Object.keys(parse(text).spec.schema.spec);
  const spec = { [field]: "SECRET-new" };
  const live = child("db", { metadata: { managedFields: managers("kubectl", "url") }, data: { url: "SECRET-old" } });
  const drifted = await inspectSaved(text, [instance({ spec }), live]);
  const status = stuckOn('ConfigMap "db" is invalid: data[url]: Forbidden: SECRET-new will not do', "ERROR");
  const refused = await inspectSaved(text, [instance({ spec, status })]);
  expect([drifted, refused].map(({ warnings }) => warnings.map(({ rule }) => rule))).toEqual([
    ["live/changed-field"],
    ["live/refused-object"],
  ]);
  for (const { analysis, sides, diagnosis } of [drifted, refused])
    expect(JSON.stringify([analysis.findings, sides, diagnosis.resources])).not.toContain("SECRET");
});

test("a Secret whose values were left to Terraform has not drifted", async () => {
  const data = { password: btoa("hunter2") };
  const text = imported({ name: "db", manifest: manifest("Secret", data) });
  const live = child("db", { kind: "Secret", metadata: { managedFields: managers("Terraform", "password") }, data });
  const { said, summary } = await inspectSaved(text, [instance(), live]);
  expect(said).toEqual([]);
  expect(summary).toContain("1 object compared, none with drift");
});
