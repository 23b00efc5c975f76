import { describe, expect, test } from "vitest";
import { render } from "../../server/src/kro/render";
import { refusals } from "../../server/src/kro/render/instance";
import { asJson } from "../../server/src/kro/render/output";
import { revealed } from "../../server/src/kro/render/secrets";
import { bundledKubernetes } from "../../server/src/kube/schema/bundled";
import { definitionIn } from "../../server/src/kube/schema/catalog";
import { choose } from "../../server/src/terraform/choose";
import { valueAt } from "../../server/src/terraform/json";
import { kindFor } from "../../server/src/terraform/names";
import { toRgd } from "../../server/src/terraform/rgd";
import { holdsIdentity } from "../../server/src/terraform/secrets";
import { parseYaml } from "../../server/src/yaml/parse";
import { toPlain } from "../../server/src/yaml/tree";
import { cli } from "../support/cli";
import { folder } from "../support/files";
import { analyse } from "../support/findings";
import { seeded } from "../support/random";
import { configMap, stateOf } from "./support";

const read = (text) => toPlain(parseYaml(text).documents[0]);

/** Every import must check clean. */
async function imported(...resources) {
  const { chosen } = choose(stateOf(...resources), {});
  const result = toRgd(chosen, "App", (gvk) => definitionIn(bundledKubernetes(), "bundled", gvk));
  const { findings, analysis } = await analyse(`${result.rgd}---\n${result.instance}`);
  // The instance is rightly told that it waits for each sensitive value, and that some of those cannot change.
  const said = findings.filter(
    ({ severity, rule }) => severity !== "info" && !/unset-input|immutable-follows/.test(rule),
  );
  expect(said.map(({ message }) => message)).toEqual([]);
  const { spec } = read(result.rgd);
  return {
    ...result,
    typed: () => analysis.manifests.rgds[0],
    spec,
    templates: spec.resources.map(({ template }) => template),
    notes: result.resources.flatMap(({ notes }) => notes),
  };
}

async function rendered({ rgd, instance }, spec = {}) {
  const files = { "rgd.yaml": rgd, "instance.json": JSON.stringify({ ...read(instance), spec }) };
  const { stdout, stderr } = await cli(folder(files), ["render", ...Object.keys(files), "--format", "json"]);
  expect(stderr).toBe("");
  return JSON.parse(stdout);
}

const pod = (container, spec = {}) => ({
  ...configMap("pod"),
  kind: "Pod",
  spec: { containers: [{ name: "app", image: "nginx", ...container }], ...spec },
});

test("any text comes back from `render` as it was", async () => {
  const { below, pick } = seeded(9);
  const pieces = [
    ...["${", "${HOME}", '${"a"}', "$", "{", "}", '"', "'", "\\", "#", " # ", ": ", "- ", "|", "&a", "*a", "<<", "---"],
    ...["\n", "\n", "\r\n", "\r", "\t", " ", "  ", "\0", "\x1b", "\x7f", "\x85", "\xa0", "\u2028", "\ufeff", "é", "😀"],
    ...["y", "on", "No", "null", "~", "0755", "0o7", "1_0", "1e3", ".5", "1:30", "2001-01-01", "=", "a", "__proto__"],
  ];
  const text = () => Array.from({ length: below(6) }, () => pick(pieces)).join("");
  const values = [...pieces, ...Array.from({ length: 1500 }, text)];
  const keys = Object.fromEntries([...pieces, ...Array.from({ length: 300 }, text)].map((key) => [key, "x"]));
  const manifest = { ...configMap("texts"), apiVersion: "example.com/v1", kind: "Texts", spec: { values, keys } };
  const result = await imported({ name: "texts", manifest });
  expect(result.rgd).not.toMatch(/[^\P{Cc}\n\t]|[\u2028\ufeff]/u);
  expect((await rendered(result)).objects).toEqual([manifest]);
});

test("ids are valid, distinct, and short enough for a label", async () => {
  const names = ["namespace", "my_app", "my-app", "_1", "é", "on", "x".repeat(80), "x".repeat(81)];
  const { resources } = await imported(...names.map((name, index) => ({ name, manifest: configMap(`c${index}`) })), {
    name: "this",
    module: 'module.db["eu\\nwest"]',
    key: "a\nb: c",
  });
  expect(resources.map(({ id }) => id)).toEqual([
    ...["importedNamespace", "myApp", "myApp2", "imported1", "imported", "on"],
    ...["x".repeat(58), `${"x".repeat(58)}2`, "dbEuNwestThisABC"],
  ]);
});

test.each([
  ["my-platform", "MyPlatform"],
  ["01-base", "TerraformImport"],
  ["", "TerraformImport"],
])("the folder %j gives the kind %s", (name, kind) => expect(kindFor(name)).toBe(kind));

test("namespaces and dependencies come first, and the instance is not in a namespace that it owns", async () => {
  const namespace = { name: "z", manifest: { apiVersion: "v1", kind: "Namespace", metadata: { name: "tf" } } };
  const others = [{ name: "a", dependencies: ["kubernetes_manifest.c"] }, { name: "b" }, { name: "c" }];
  const { resources, instance } = await imported(...others, namespace);
  expect(resources.map(({ id }) => id)).toEqual(["z", "c", "a", "b"]);
  expect(read(instance).metadata.namespace).toBe("default");
  expect(read((await imported(...others)).instance).metadata.namespace).toBe("tf");
});

describe("types", () => {
  test("follow the schema, and nulls go", async () => {
    const container = (port, tty, value, cpu) => ({
      env: [{ name: "A", value }],
      livenessProbe: { tcpSocket: { port } },
      ports: [{ name: "http", containerPort: 80 }],
      readinessProbe: { tcpSocket: { port: "http" } },
      resources: { limits: { cpu } },
      tty,
    });
    const manifest = pod({ ...container("8080", "true", 5, "1"), args: null }, { priority: "7" });
    const { templates } = await imported({ name: "a", manifest });
    expect(templates).toEqual([pod(container(8080, true, "5", "1"), { priority: 7 })]);
  });

  test("follow the provider's copy when there is no schema", async () => {
    const widget = (spec, labels) => ({ apiVersion: "a.io/v1", kind: "W", metadata: { name: "w", labels }, spec });
    const { templates, notes } = await imported({
      name: "a",
      manifest: widget({ size: "2", ratio: "0.5", on: "true", flag: true, port: 80, text: "3" }, { n: 1 }),
      object: widget({ size: 2, ratio: 0.5, on: true, flag: "true", port: "80", text: "3" }),
    });
    expect(templates).toEqual([
      widget({ size: 2, ratio: 0.5, on: true, flag: "true", port: 80, text: "3" }, { n: "1" }),
    ]);
    expect(notes).toEqual([expect.stringContaining("`spec.port` stays a number")]);
  });
});

test("what kro would refuse is left out, and said", async () => {
  const metadata = {
    name: "a",
    namespace: "tf",
    labels: { app: "a", "kro.run/x": "1", "applyset.kubernetes.io/part-of": "x" },
    annotations: { "internal.kro.run/x": "1" },
  };
  const { templates, notes } = await imported({
    name: "a",
    manifest: { apiVersion: "v1", kind: "Namespace", metadata },
  });
  expect(templates[0].metadata).toEqual({ name: "a", labels: { app: "a" }, annotations: {} });
  expect(notes).toHaveLength(4);
});

test("a label that kro will overwrite is kept, and said", async () => {
  const manifest = configMap("a", { metadata: { name: "a", labels: { "app.kubernetes.io/managed-by": "terraform" } } });
  expect(await imported({ name: "a", manifest })).toMatchObject({
    templates: [manifest],
    notes: [expect.stringContaining("managed-by")],
  });
});

describe("sensitive values", () => {
  const secret = (rest) => ({ ...configMap("s"), kind: "Secret", type: "Opaque", ...rest });

  test("a Secret's are left out, marked or not", async () => {
    const annotations = { "kubectl.kubernetes.io/last-applied-configuration": "hunter2" };
    const metadata = { name: "s", namespace: "tf", annotations };
    const manifest = secret({ metadata, data: { a: btoa("hunter2") }, stringData: { b: "hunter2" } });
    const { templates } = await imported({ name: "s", manifest });
    expect(templates).toEqual([secret({ metadata: { ...metadata, annotations: {} } })]);
  });

  test("others become fields of the instance, without which kro waits", async () => {
    const env = [{ name: "A", value: "hunter2" }];
    const manifests = [
      pod({ args: ["--key", "hunter2"], env }, { priority: 424242 }),
      configMap("c", { data: { hunter2: "x" }, binaryData: { key: btoa("hunter2") } }),
    ];
    const container = ["spec", "containers", 0];
    const result = await imported(
      {
        name: "pod",
        manifest: manifests[0],
        sensitive: [
          [...container, "args", 1],
          [...container, "env"],
          ["spec", "priority"],
        ],
      },
      { name: "c", manifest: manifests[1], sensitive: [["data"], ["binaryData", "key"]] },
    );
    expect(JSON.stringify(result)).not.toMatch(new RegExp(`hunter2|424242|${btoa("hunter2")}`));
    expect(await rendered(result)).toMatchObject({ objects: [], skipped: [], waiting: [{ id: "pod" }, { id: "c" }] });
    const given = {
      podArgs1: "hunter2",
      pod0Env: env,
      podSpecPriority: 424242,
      cData: { hunter2: "x" },
      cBinaryDataKey: btoa("hunter2"),
    };
    expect((await rendered(result, given)).objects).toEqual(manifests);
  });

  test("wherever one is, kro waits without it, and an empty one is refused", async () => {
    const { below, pick } = seeded(14);
    const metadata = { name: "a", namespace: "tf", labels: { app: "a" }, annotations: { "a.io/b": "c", none: "" } };
    const container = { args: ["a", "b"], command: [], env: [{ name: "A", value: "b" }], tty: true };
    const manifests = [
      { ...pod(container, { priority: 7, nodeSelector: { disk: "ssd" }, securityContext: { fsGroup: 1 } }), metadata },
      configMap("a", { metadata, data: { 0: "a", on: "b" }, binaryData: { key: btoa("c") } }),
      secret({ metadata, immutable: false }),
      {
        apiVersion: "a.io/v1",
        kind: "W",
        metadata,
        spec: { ratio: 0.5, grid: [[1], [2]], deep: { er: [{ a: "b" }] } },
      },
    ];
    const pathsIn = (value, path = []) =>
      Object.entries(typeof value === "object" ? value : {}).flatMap(([key, member]) => {
        const next = [...path, Array.isArray(value) ? Number(key) : key];
        return [next, ...pathsIn(member, next)];
      });

    for (let round = 0; round < 100; round++) {
      const manifest = pick(manifests);
      const places = pathsIn(manifest).filter((path) => !holdsIdentity(path));
      const sensitive = Array.from({ length: 1 + below(3) }, () => pick(places));
      const result = await imported({ name: "a", manifest, sensitive }, { name: "plain" });
      const rgd = result.typed();
      const generated = read(result.instance);
      const given = Object.fromEntries(
        pathsIn(result.templates[0]).flatMap((path) => {
          const [, field] = /schema\.spec\.(\w+)/.exec(String(valueAt(result.templates[0], ...path))) ?? [];
          return field && typeof valueAt(result.templates[0], ...path) === "string"
            ? [[field, valueAt(manifest, ...path)]]
            : [];
        }),
      );
      const outcome = (spec) => {
        const instance = { ...generated, ...(spec && { spec }) };
        if (!spec) delete instance.spec;
        if (refusals(rgd, instance).length > 0) return "refused";
        const { objects, waiting, skipped, failed } = JSON.parse(asJson(render(rgd, instance), [], revealed));
        return { objects, waiting: waiting.map(({ id }) => id), skipped, failed };
      };
      const waits = { objects: [configMap("plain")], waiting: ["a"], skipped: [], failed: [] };
      const where = JSON.stringify([manifest.kind, sensitive]);

      expect(Object.keys(given), where).toEqual(result.fields);
      expect(outcome(given), where).toEqual({ ...waits, objects: [manifest, ...waits.objects], waiting: [] });
      for (const spec of [generated.spec, undefined]) expect(outcome(spec), where).toEqual(waits);
      for (const [field, value] of Object.entries(given)) {
        const { [field]: _, ...others } = given;
        expect(outcome(others), where).toEqual(waits);
        const empty = typeof value === "string" ? "" : Array.isArray(value) ? [] : {};
        const guarded = Object.keys(value).length > 0 && result.spec.schema.spec[field] !== "object";
        if (guarded) expect(outcome({ ...others, [field]: empty }), where).toBe("refused");
      }
    }
  });

  test("a whole map of strings cannot be given empty", async () => {
    const { spec } = await imported({
      name: "c",
      manifest: configMap("c", { data: { a: "b" } }),
      sensitive: [["data"]],
    });
    expect(spec.schema.spec).toEqual({ cData: 'map[string]string | validation="size(self) > 0"' });
  });

  test("one that lost its mark on the way from a dependency is still found", async () => {
    const data = { url: "db://correct-horse@host", raw: btoa("correct-horse"), user: "admin" };
    const { templates } = await imported(
      { name: "s", manifest: secret({ data: { password: btoa("correct-horse"), user: btoa("admin") } }) },
      { name: "c", manifest: configMap("c", { data }), dependencies: ["kubernetes_manifest.s"] },
    );
    expect(templates[1].data).toEqual({
      url: "${schema.spec.cDataUrl}",
      raw: "${schema.spec.cDataRaw}",
      user: "admin",
    });
  });
});
