import { expect, test } from "vitest";
import { kroOf, kroText } from "../../server/src/kro/releases";
import { analyse, expectClean, expectFindings } from "../support/findings";
import { configMap, graph, holding, resource } from "./support";

const spec = 'name: string | required=true\nzones: "[]string | default=[]"';
const passedThrough = graph("", { spec, schema: "status:\n  conditions: «${web.status.conditions}»" });

test("a finding that depends on the version names those that accept the file, and offers the newest", async () => {
  const [{ offers }] = await expectFindings(passedThrough, [
    { rule: "schema/invalid-condition", message: "accepted by kro 0.8.5, 0.9.0, 0.9.1 and 0.9.2." },
  ]);
  expect(offers).toEqual([{ kind: "kro-version", version: "0.9.2" }]);
  await expectClean(passedThrough.replace(/[«»]/g, ""), { kroVersion: "0.9.2" });
});

test("no version is offered while another error stands", async () => {
  const [{ offers }] = await expectFindings(passedThrough + configMap("a: ${«wbe».kind}").replace(/^(?=.)/gm, "    "), [
    { rule: "schema/invalid-condition", message: "no version accepts" },
    "reference/unknown-resource",
  ]);
  expect(offers).toEqual([]);
});

test.each([
  ["0.8.5", '${«cel.bind»(a, "b", a + a)}', "cel/unknown-function", "0.9.0, 0.9.1"],
  ["0.8.5", '${optional.«of»("a")}', "cel/unknown-function", "0.9.0"],
  ["0.8.5", '${schema.spec.zones.filter(z, true).map(«z», z).join("")}', "cel/invalid-call", "0.9.0"],
  ["0.9.0", '${base64.encode(«hash.md5»("a"))}', "cel/unknown-function", "kro 0.9.1"],
  ["0.9.3", "a${«schema.spec.?name»}", "cel/non-string-part", "kro 0.8.5."],
])("%s refuses %s", (kroVersion, value, rule, message) =>
  expectFindings(holding(value, { spec }), [{ rule, message }], { kroVersion }),
);

test("a version that is not known is said once, and softens only what depends on the version", () =>
  expectFindings(
    passedThrough.replace("ResourceGraphDefinition", "«$&»") +
      configMap("a: ${«wbe».kind}").replace(/^(?=.)/gm, "    "),
    [
      { rule: "graph/unsupported", severity: "info", message: "judged as 0.10.0" },
      { rule: "schema/invalid-condition", severity: "warning" },
      { rule: "reference/unknown-resource", severity: "error" },
    ],
    { kroVersion: "0.12.1" },
  ));

test("with no version known, a fault is an error only if every current version refuses it", async () => {
  const merged = holding('${string({"a":1}.«deepMerge»({"a":2}).a)}');
  const [{ offers }] = await expectFindings(merged, [
    { rule: "cel/unknown-function", severity: "warning", message: "refused by kro 0.9.3, and accepted by 0.9.4" },
  ]);
  expect(offers).toEqual([{ kind: "kro-version", version: "0.9.4" }]);
  await expectFindings(merged, [{ rule: "cel/unknown-function", severity: "error" }], { kroVersion: "0.9.3" });
  await expectClean(merged.replace(/[«»]/g, ""), { kroVersion: "0.9.4" });
  await expectFindings(graph("", { schema: "«shortNames»: [«Not_Valid»]" }), [
    { rule: "graph/unknown-key", severity: "warning" },
    { rule: "graph/invalid-value", severity: "error" },
  ]);
});

test("omit() works with its gate, and in what TypeKro rendered", async () => {
  await expectClean(holding("${omit()}"), { featureGates: ["CELOmitFunction"] });
  await expectClean(holding("${omit()}", { rendered: true }));
});

test.each([
  ["v0.9.2", "kro 0.9.2", "0.9.2"],
  ["0.9", "kro 0.9", "0.9.4"],
  ["0.9.7", "kro 0.9.7", "0.9.4"],
  ["0.10.0-rc.1", "kro 0.10.0-rc.1", "0.10.0"],
  ["0.8.4", "kro 0.8.4 (judged as 0.8.5)", "0.8.5"],
  ["1.0.0", "kro 1.0.0 (judged as 0.10.0)", "0.10.0"],
])("%s is shown as %s", (version, text, release) => {
  const kro = kroOf(version, "flag");
  expect([kroText(kro), kro.release.version]).toEqual([text, release]);
});

test("an expression in a CRD is only doubtful under kro 0.10", async () => {
  const text = graph(resource("apiextensions.k8s.io/v1", "CustomResourceDefinition", "spec: «${dyn({})}»"));
  for (const [kroVersion, severity] of [
    ["0.9.4", "error"],
    ["0.10.0", "warning"],
  ])
    await expectFindings(text, [{ rule: "cel/expression-in-crd", severity }], { kroVersion });
});

test("the deletion policy needs kro 0.10 and its gate", async () => {
  const text = graph(configMap("", { metadata: "annotations: { «kro.run/deletion-policy»: Orphaned }" }));
  const [rule, featureGates] = ["ownership/reserved-prefix", ["DeletionPolicy"]];
  await expectClean(text.replace(/[«»]/g, ""), { kroVersion: "0.10.0", featureGates });
  await expectClean(text.replace(/[«»]/g, ""), { featureGates });
  await expectFindings(text, [{ rule, severity: "warning", message: "`DeletionPolicy`" }]);
  await expectFindings(text, [{ rule, severity: "error", message: "`DeletionPolicy`" }], { kroVersion: "0.10.0" });
  await expectFindings(text, [{ rule, severity: "error", message: "0.10.0" }], { kroVersion: "0.9.4", featureGates });
});

test.each([
  [holding("«${»schema.spec.name"), "runtime/unclosed-expression"],
  [graph(configMap("", { id: "«graphengine»", name: "it" })), "graph/invalid-id"],
])("kro 0.10 refuses what 0.9 takes: %#", async (text, rule) => {
  await expectFindings(text, [{ rule, severity: "error", message: "accepted by kro" }], { kroVersion: "0.10.0" });
  const { findings } = await analyse(text.replace(/[«»]/g, ""), { kroVersion: "0.9.4" });
  expect(findings.filter(({ severity }) => severity === "error")).toEqual([]);
});
