import { describe, expect, test } from "vitest";
import { appRgd, configMap, core, external, instanceOf } from "../kro/render/support";
import { cli } from "../support/cli";
import { folder } from "../support/files";

const RGD = appRgd(
  { spec: { size: "integer | default=1 minimum=1", cache: "boolean | default=false" } },
  configMap("settings", { size: "${string(10 / (schema.spec.size - 2))}", on: "yes" }),
  configMap("cache", {}, { includeWhen: ["${schema.spec.cache}"] }),
  external("login", "Secret", { name: "login" }),
  configMap("copy", { password: "${string(login.data.password)}" }),
);

function render(files, flags = [], options = {}) {
  const root = folder({ "rgd.yaml": RGD, "instance.yaml": JSON.stringify(instanceOf()), ...files });
  return cli(root, ["render", "rgd.yaml", "instance.yaml", ...flags], options);
}

test("YAML holds the objects, and comments on the rest", async () => {
  const instance = "\ufeff# é\r\napiVersion: kro.run/v1alpha1\r\nkind: App\r\nmetadata: {name: a, namespace: b}\r\n";
  expect(await render({ "instance.yaml": instance })).toEqual({
    status: 0,
    stderr: "",
    stdout: `# Waiting login: It refers to \`Secret b/login\`, which is not observed.
# Waiting copy: It reads \`login\`, which is waiting.
# Skipped cache: \`includeWhen\` is false: \`schema.spec.cache\`.
---
# id: settings
apiVersion: v1
kind: ConfigMap
metadata:
  name: settings
  namespace: b
data:
  size: "-10"
  "on": "yes"
`,
  });
});

test("one failure leaves the other objects, and the exit status is 1", async () => {
  const instance = JSON.stringify(instanceOf({ size: 2, cache: true }));
  const { status, stdout, stderr } = await render({ "instance.yaml": instance }, ["--format", "json"]);
  expect(JSON.parse(stdout)).toMatchObject({
    version: 1,
    objects: [{ metadata: { name: "cache" } }],
    skipped: [],
    waiting: [{ id: "login" }, { id: "copy" }],
    failed: [{ id: "settings", reason: expect.stringContaining("`data.size`") }],
  });
  expect([status, stderr]).toEqual([1, expect.stringContaining("settings failed")]);
});

test("observed objects can be piped in, and their secrets are printed only when asked", async () => {
  const items = [core("Secret", { name: "login" }, { data: { password: btoa("hunter2") } })];
  const options = { input: JSON.stringify({ apiVersion: "v1", kind: "List", items }) };
  const { stdout, stderr } = await render({}, ["--observed", "-"], options);
  expect([stdout, stderr]).toEqual(
    ["password: (secret)", "--show-secrets"].map((text) => expect.stringContaining(text)),
  );
  expect((await render({}, ["--observed", "-", "--show-secrets"], options)).stdout).toContain("password: hunter2");
});

test.each(["yaml", "json"])("64-bit integers stay exact in %s", async (format) => {
  const spec = { given: "${schema.spec.given + 2}", preset: "${schema.spec.preset}", written: "WRITTEN" };
  const rgd = appRgd(
    { spec: { given: "integer", preset: "integer | default=9007199254740997" } },
    { id: "a", template: { apiVersion: "x.io/v1", kind: "X", metadata: { name: "a" }, spec } },
  ).replace('"WRITTEN"', "9223372036854775807");
  const instance = JSON.stringify(instanceOf({ given: 0 })).replace(":0", ":9007199254740993");
  const { stdout } = await render({ "rgd.yaml": rgd, "instance.yaml": instance }, ["--format", format]);
  expect(stdout.match(/(?<=: )\d{16,}/g)).toEqual(["9007199254740995", "9007199254740997", "9223372036854775807"]);
});

test("one file can hold the RGD, a broken RGD and the instance", async () => {
  const broken = RGD.replace('"App"', '"Other"').replace("schema.spec.cache", "nothing");
  const root = folder({ "all.yaml": [broken, RGD, JSON.stringify(instanceOf())].join("\n---\n") });
  expect(await cli(root, ["render", "all.yaml", "all.yaml"])).toMatchObject({ status: 0, stderr: "" });
});

describe("nothing is rendered for", () => {
  const instance = JSON.stringify(instanceOf());
  test.each([
    ["an RGD with errors", { "rgd.yaml": RGD.replace("spec.cache", "spec.cahce") }, 1, /rgd.yaml:1:\d+: .*`cahce`/],
    ["an invalid instance", { "instance.yaml": JSON.stringify(instanceOf({ size: 0 })) }, 1, /`spec.size` must be at/],
    ["a misspelt field", { "instance.yaml": JSON.stringify(instanceOf({ sise: 1 })) }, 1, /`spec.sise` is not a/],
    ["another kind", { "instance.yaml": instance.replace("App", "Ape") }, 2, /defines `.* App`, but .* `.* Ape`/],
    ["two instances", { "instance.yaml": `${instance}\n---\n${instance}` }, 2, /holds 2 instances/],
    ["an empty instance file", { "instance.yaml": "" }, 2, /holds no object/],
    ["broken YAML", { "instance.yaml": "a: [" }, 2, /instance.yaml:1:\d+: /],
    ["swapped files", { "rgd.yaml": instance, "instance.yaml": RGD }, 2, /no ResourceGraphDefinition to render/],
  ])("%s", async (_, files, status, message) => {
    expect(await render(files)).toEqual({ status, stdout: "", stderr: expect.stringMatching(message) });
  });
});
