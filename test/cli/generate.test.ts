import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { SHOP } from "../kro/generate/fixture";
import { checkJson, cli } from "../support/cli";
import { folder } from "../support/files";
import { composition } from "../typekro/support";

const generate = (root, ...args) => cli(root, ["generate", ...args]);
const OTHER = SHOP.replace("ShopPolicy", "Other");

test("a CRD has kro's names, rules and status", async () => {
  const { stdout, stderr } = await generate(folder({ "a.yaml": SHOP }), "crd", "a.yaml", "--format", "json");
  expect(stderr).toBe("");
  expect(stdout).toContain('"default": 9007199254740993');
  const { metadata, spec } = JSON.parse(stdout);
  expect(metadata).toEqual({ name: "shoppolicies.example.com", labels: { team: "web" } });
  expect(spec.names.shortNames).toEqual(["sp"]);
  const { properties } = spec.versions[0].schema.openAPIV3Schema;
  expect(properties.spec.properties.name["x-kubernetes-validations"]).toEqual([
    { rule: "self == oldSelf", message: "field is immutable" },
  ]);
  expect(properties.status.properties).toMatchObject({
    created: { format: "date-time" },
    address: { "x-kubernetes-preserve-unknown-fields": true },
    links: { items: { properties: { a: { type: "string" }, b: { type: "integer" } } } },
  });
});

test("the starter is commented, and it and the role pass check", async () => {
  const root = folder({ "a.yaml": SHOP });
  expect((await generate(root, "instance", "a.yaml", "--out", "instance.yaml")).stderr).toBe("");
  await generate(root, "rbac", "a.yaml", "--out", "role.yaml");
  const text = readFileSync(join(root, "instance.yaml"), "utf8");
  expect(text).toContain("  # Required; immutable\n  name:");
  expect(text).toContain("  # Optional, and this is the default\n  tls: false");
  expect(Object.keys(parse(text).spec)).toEqual([
    "name",
    "size",
    "code",
    "count",
    "big",
    "tls",
    "ids",
    "ports",
    "extra",
  ]);
  const { findings } = await checkJson(root);
  expect(findings.filter(({ rule }) => /^(instance|capability)/.test(rule))).toEqual([]);
});

test("schemas are laid out for kubeconform, and --check finds drift", async () => {
  const root = folder({ "rgds/a.yaml": SHOP, "rgds/b.yaml": OTHER });
  const run = (...flags) => generate(root, "schema", "rgds", "--out", "schemas", ...flags);
  expect((await run("--check")).status).toBe(1);
  expect(existsSync(join(root, "schemas"))).toBe(false);
  await run();
  const path = join(root, "schemas/example.com/other_v1alpha1.json");
  const text = readFileSync(path, "utf8");
  const { spec } = JSON.parse(text).properties;
  expect(spec).toMatchObject({ additionalProperties: false, required: ["count", "ids", "name", "size"] });
  expect([spec.properties.extra, spec.properties.code]).toEqual([{ type: "object" }, { type: "string" }]);
  writeFileSync(path, text.replaceAll("\n", "\r\n"));
  expect((await run("--check")).status).toBe(0);
  writeFileSync(path, "{}");
  expect(await run("--check")).toMatchObject({ status: 1, stderr: expect.stringContaining("other_v1alpha1.json") });
});

test.each([
  ["an error", OTHER.replace("spec.name", "spec.nmae"), "out.yaml", "b.yaml:"],
  ["no RGD", "a: 1", "out.yaml", "Found no RGD"],
  ["two RGDs of one kind", SHOP.replace("[sp]", "[sq]"), "out.yaml", "the same kind"],
  ["the RGD as the output", OTHER, "b.yaml", "not overwritten"],
])("%s leaves the output untouched", async (_name, text, out, message) => {
  const files = { "a.yaml": SHOP, "b.yaml": text, "out.yaml": "old" };
  const root = folder(files);
  const result = await generate(root, "crd", "a.yaml", "b.yaml", "--out", out);
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  expect(readFileSync(join(root, out), "utf8")).toBe(files[out]);
});

test("a composition is taken, unless a part that the result needs is unknown", async () => {
  const root = folder({
    "app.ts": composition("extra();"),
    "spec.ts": composition("", { top: "import { Size } from 'sizes';" }).replace("ratio: 'number'", "ratio: Size"),
    "more.ts": composition("monitor(web);", { top: "import { monitor } from 'monitors';" }),
  });
  const { spec } = JSON.parse((await generate(root, "crd", "app.ts", "--format", "json")).stdout);
  expect(spec.versions[0].schema.openAPIV3Schema.properties).toMatchObject({
    spec: { properties: { replicas: { type: "integer" } } },
    status: { properties: { ready: { type: "boolean" } } },
  });
  expect((await generate(root, "rbac", "app.ts")).stdout).toContain("configmaps");
  expect(await generate(root, "crd", "spec.ts")).toMatchObject({ stdout: "", stderr: expect.stringContaining("spec") });
  expect((await generate(root, "rbac", "more.ts")).stderr).toContain("may make more resources");
});
