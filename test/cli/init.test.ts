import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { init } from "../../server/src/api";
import { Configuration } from "../../server/src/project/configuration";
import { graph, holding, resource } from "../rules/support";
import { checkJson, cli } from "../support/cli";
import { folder } from "../support/files";
import { testHost } from "../support/host";

async function configured(files) {
  const { path } = await init(testHost(), folder(files));
  const { problems, values, text } = new Configuration(path, readFileSync(path, "utf8"));
  expect(problems).toEqual([]);
  return { ...values, text };
}

test.each([
  ["a chart's dependency", "dependencies: [{ name: kro, repository: 'oci://example.com/charts', version: 0.9.2 }]"],
  ["Kustomize", "helmCharts: [{ name: kro, repo: 'oci://example.com/charts', version: v0.9.2 }]"],
  ["a release's manifests", "resources: [https://example.com/kro/releases/download/v0.9.2/kro.yaml]"],
  ["a HelmRelease", "spec: { chart: { spec: { chart: kro, version: 0.9.2 } } }"],
  ["an OCIRepository", "spec: { url: 'oci://example.com/kro/charts/kro', ref: { tag: 0.9.2 } }"],
  ["Argo CD", "spec: { source: { chart: kro, targetRevision: 0.9.2 } }"],
  ["a Deployment", "containers: [{ image: 'example.com/kro/kro:v0.9.2' }]"],
])("the version of kro is taken from %s", async (_, text) =>
  expect((await configured({ "a.yaml": text })).kroVersion).toBe("0.9.2"),
);

test.each([
  ["a wrapper chart", { "Chart.yaml": "name: kro\nversion: 0.1.0" }],
  ["a range", { "a.yaml": "chart: kro\nversion: '>=0.9.0'" }],
  ["a comment", { "a.yaml": "# image: kro/kro:v0.9.2" }],
  ["two versions", { "a.yaml": "chart: kro\nversion: 0.9.2", "b.yaml": "chart: kro\nversion: 0.9.4" }],
])("%s settles no version", async (_, files) => expect((await configured(files)).kroVersion).toBeUndefined());

test.each([
  ["config: { featureGates: { CELOmitFunction: true } }", ["CELOmitFunction"]],
  ["args: ['--feature-gates=A=false,CELOmitFunction=true']", ["CELOmitFunction"]],
  ["config: { featureGates: { CELOmitFunction: false } }", undefined],
])("the gates of %s", async (text, gates) =>
  expect((await configured({ "values.yaml": text })).featureGates).toEqual(gates),
);

test("a catalogue is suggested where a kind has no schema, and never turned on", async () => {
  const { text, catalogs } = await configured({ "a.yaml": graph(resource("example.com/v1", "Widget")) });
  expect([text, catalogs]).toEqual([expect.stringContaining("# catalogs: [default]"), undefined]);
  expect((await configured({ "a.yaml": holding("x") })).text).not.toContain("catalogs");
});

test.skipIf(process.platform === "win32")("a file's name stays in its comment", async () =>
  expect(
    (await configured({ "a\ncatalogs: [default] #.yaml": "chart: kro\nversion: 0.9.2" })).catalogs,
  ).toBeUndefined(),
);

test("check then uses the version and the baseline, and a second init changes nothing", async () => {
  const root = folder({ "kro.yaml": "chart: kro\nversion: 0.9.2", "a.yaml": holding("${wbe.kind}") });
  await cli(root, ["check", "--baseline", "known.json", "--update-baseline"]);
  expect((await cli(root, ["init"])).stdout).toContain("The baseline hides 1 finding.");
  const written = readFileSync(join(root, "kro-analyzer.yaml"), "utf8");
  expect((await checkJson(root)).summary).toMatchObject({ judgedAs: [expect.stringContaining("0.9.2")], baselined: 1 });
  expect(await cli(root, ["init"])).toMatchObject({ status: 2, stderr: expect.stringContaining("exists already") });
  expect(readFileSync(join(root, "kro-analyzer.yaml"), "utf8")).toBe(written);
});
