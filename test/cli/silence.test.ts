import { expect, test } from "vitest";
import { widgetCrd } from "../project/support";
import { checkJson, cli } from "../support/cli";
import { folder } from "../support/files";
import { analyse, expectFindings } from "../support/findings";
import { app, instance } from "./support";

const rulesOf = ({ findings }) => findings.map(({ rule }) => rule);
const files = { "app.yaml": app("a") };
const littleEndian = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

test.each([
  ["little", littleEndian],
  ["big", (text) => littleEndian(text).swap16()],
])("UTF-16 in %s-endian order is read wherever text is", async (_, encode) => {
  const widget =
    "  - { id: w, template: { apiVersion: example.com/v1, kind: Widget, metadata: { name: '${schema.metadata.name}' }, spec: { sise: a } } }\n";
  const root = folder({
    "rgd.yaml": encode(`${app("a")}  ${widget}`),
    "crd.json": encode(JSON.stringify(widgetCrd())),
    "kro-analyzer.yaml": encode("rules: { template: warning }"),
  });
  const { findings } = await checkJson(root, ["-", "."], { input: encode(instance("[1]")) });
  expect(findings.map(({ rule, severity }) => `${severity} ${rule}`)).toEqual([
    "error instance/invalid-value",
    "warning template/unknown-field",
  ]);
});

test.each([
  ["ResourceGraphDefinition", "«ResourceGraphDefintion»"],
  ["ResourceGraphDefinition", "«ResourceGroup»"],
  ["ResourceGraphDefinition", "«resourcegraphdefinition»"],
  ["ResourceGraphDefinition", "«\u00a0ResourceGraphDefinition»"],
  ["kind: Res", "«Kind»: Res"],
  ["kro.run/v1alpha1", "«kro.io/v1alpha1»"],
  ["kro.run/v1alpha1", "«v1alpha1»"],
])("an RGD in which %j is %j", (from, to) =>
  expectFindings(app("a").replace(from, to), [{ rule: "graph/wrong-kind", becomes: app("a") }]),
);

test.each([
  ["kro.run/v1alpha1", "«kro.run/v1»"],
  ["kro.run/v1alpha1", "«kro.rum/v1alpha1»"],
  ["kro.run/v1alpha1", "«v1alpha1»"],
  ["App", "«app»"],
  ["App", "«App\u00a0»"],
])("an instance in which %j is %j", (from, to) =>
  expectFindings(instance().replace(from, to), [{ rule: "instance/wrong-kind", becomes: instance() }], { files }),
);

test.each(
  ["apiVersion", "kind"].flatMap((key) => [
    [key, "an RGD", app("a")],
    [key, "an instance", instance()],
  ]),
)("a no-break space after %s in %s is named", async (key, _, text) => {
  const { findings } = await analyse(text.replace(`${key}: `, `${key}:\u00a0`), { files });
  expect(findings.map(({ severity, message }) => [severity, message])).toEqual([
    ["error", expect.stringContaining("no-break space")],
  ]);
});

test("a kind of the same name in another group is no near miss", async () => {
  const application = { "app.yaml": app("a").replace("kind: App\n", "kind: Application\n") };
  const argo = instance().replace("kro.run", "argoproj.io").replace("App", "Application");
  expect((await analyse(argo, { files: application })).analysis).toBeUndefined();
  const azure = instance().replace("kro.run", "resources.azure.com").replace("App", "ResourceGroup");
  expect((await analyse(azure)).analysis).toBeUndefined();
});

test("an instance past the size limit is named", async () => {
  const large = `${instance()}# ${"x".repeat(17 * 2 ** 20)}\n`;
  expect(rulesOf(await analyse(large, { files }))).toEqual(["yaml/unreadable"]);
});

test("kro-analyzer.yml is read, and is named when kro-analyzer.yaml outranks it", async () => {
  const project = { "rgd.yaml": app("my-map"), "kro-analyzer.yml": "rules: { graph: off }" };
  expect(await checkJson(folder(project))).toMatchObject({ status: 0, stderr: "" });
  const both = await checkJson(folder({ ...project, "kro-analyzer.yaml": "" }));
  expect(both).toMatchObject({ status: 1, stderr: expect.stringContaining("kro-analyzer.yml is not read") });
});

test("sources of CRDs that give nothing are named", async () => {
  const configuration = "crds: [listed, 'https://example.com/crds.yaml']";
  const root = folder({
    ...files,
    "given/a.yaml": "a: 1",
    "listed/a.yaml": "a: 1",
    "kro-analyzer.yaml": configuration,
  });
  const { stderr } = await checkJson(root, ["--crds", "given"]);
  expect(stderr.match(/\S+(?= was given for CRDs| has not been downloaded)/g)).toEqual([
    "https://example.com/crds.yaml",
    "given",
    "listed",
  ]);
});

test("finding nothing of kro fails only on request", async () => {
  const root = folder({ "a.yaml": "a: 1" });
  expect(await cli(root, ["check", "-"])).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("Nothing to check"),
  });
  expect((await cli(root, ["check", "--fail-on-empty"])).status).toBe(1);
  expect((await cli(folder(files), ["check", "--fail-on-empty"])).status).toBe(0);
});

test.each(["pretty", "github", "json", "sarif"])("no control character reaches the %s output", async (format) => {
  const { stdout } = await cli(folder({ "rgd.yaml": app('"a\\e[2J\\x9bb"') }), ["check", "--format", format]);
  expect(stdout).toContain("graph/invalid-id");
  expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
});
