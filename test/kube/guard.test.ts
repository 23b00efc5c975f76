import { expect, test } from "vitest";
import { guardFile, guardVersion } from "../../server/src/features/label-guard";
import { viewOf } from "../../server/src/kube/discovery/documents";
import {
  ADMISSION_GROUP,
  BINDING_KIND,
  labelGuardManifests,
  POLICY_KIND,
} from "../../server/src/kube/ownership/label-guard";
import { labelGuardsAmong } from "../../server/src/kube/ownership/label-guard-coverage";
import { bundledKubernetes } from "../../server/src/kube/schema/bundled";
import { cli } from "../support/cli";
import { folder } from "../support/files";
import { analyse, rgd } from "../support/findings";

const KRO = { users: ["kro"], groups: [] };
const bundled = bundledKubernetes();
const DOWN = { state: "unknown", reason: "timeout", detail: "It took too long." };

const cluster = (served, unanswered = {}) =>
  viewOf(
    { kinds: served.map(([version, kind]) => ({ group: ADMISSION_GROUP, version, kind })), unanswered },
    { name: "prod", schema: () => undefined },
  );
const both = (version) => [POLICY_KIND, BINDING_KIND].map((kind) => [version, kind]);

test("the version is the newest at which both halves are served", () => {
  expect(guardVersion(cluster([...both("v1beta1"), ...both("v1")]))).toBe("v1");
  expect(guardVersion(cluster([["v1", POLICY_KIND], ...both("v1alpha1")]))).toBe("v1alpha1");
  expect(guardVersion(cluster(both("v1beta1"), { [`${ADMISSION_GROUP}/v1`]: DOWN }))).toBe("v1beta1");
});

test("unserved and unknown each have their own message", () => {
  expect(() => guardFile(cluster([]), KRO)).toThrow('"prod" does not serve MutatingAdmissionPolicy');
  expect(() => guardFile(cluster([], { [`${ADMISSION_GROUP}/v1beta1`]: DOWN }), KRO)).toThrow(
    /unknown whether .*\(timeout\).* took too long/,
  );
});

test("kro's identity is never assumed", async () => {
  expect(() => guardFile(cluster(both("v1")), { users: [""], groups: [] })).toThrow("must be named");
  expect(await cli(folder(), ["guard"])).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining("--kro-user"),
  });
});

const [policy, binding] = labelGuardManifests("v1", KRO);
const rule = (apiGroups, resources) => ({ apiGroups, resources, apiVersions: ["v1"], operations: ["CREATE"] });
const narrowed = (matchResources) => [{ spec: { ...binding.spec, matchResources } }];

/** Shaped like TypeKro's. */
function selectorGuard(resources) {
  const name = "typekro-kro-label-propagation-guard";
  const mutations = [{ jsonPatch: { expression: '[path: "/metadata/labels/" + k, path: "/spec/selector/" + k]' } }];
  const spec = { matchConstraints: { resourceRules: [rule([""], resources)] }, mutations };
  return labelGuardsAmong([{ metadata: { name }, spec }], [{ spec: { policyName: name } }], bundled.kinds);
}

test("a guard covers the kinds whose every new object it and its binding match", () => {
  const kindsUnder = (bindings, policies = [policy]) =>
    labelGuardsAmong(policies, bindings, bundled.kinds).flatMap(({ kinds }) => kinds);
  expect(kindsUnder([binding])).toEqual(expect.arrayContaining(["Service", "Deployment.apps"]));
  expect(kindsUnder([binding])).not.toContain("Pod");
  expect(kindsUnder(narrowed({ namespaceSelector: {}, resourceRules: [rule([""], ["secrets"])] }))).toEqual(["Secret"]);
  expect(kindsUnder(narrowed({ excludeResourceRules: [rule([""], ["secrets"])] }))).not.toContain("Secret");
  expect(kindsUnder(narrowed({ namespaceSelector: { matchLabels: { team: "a" } } }))).toEqual([]);
  expect(kindsUnder([{ spec: { policyName: "other" } }], [policy, { ...policy, metadata: { name: "other" } }])).toEqual(
    [],
  );
  expect(selectorGuard(["services"])).toMatchObject([{ kinds: ["Service"], stripsSelectors: true }]);
});

async function findingsUnder(guards) {
  const view = { ...bundled, guards };
  const text = rgd(`
    resources:
      - { id: cache, template: { apiVersion: hyperspike.io/v1, kind: Valkey, metadata: { name: a } } }
      - { id: settings, template: { apiVersion: v1, kind: ConfigMap, metadata: { name: a } } }
      - id: web
        template: { apiVersion: v1, kind: Service, metadata: { name: a }, spec: { selector: { kro.run/owned: "true" } } }
  `);
  const { findings } = await analyse(text, { cluster: { view: () => view, load: async () => {} } });
  return findings.filter((finding) => finding.rule.startsWith("ownership/"));
}

test("the warning about pruning drops only for the kinds that a guard covers", async () => {
  const [partly] = await findingsUnder(selectorGuard(["services"]));
  expect(partly).toMatchObject({ severity: "warning", offers: [{ kind: "label-guard" }] });
  expect(partly.message).toMatch(/onto the ConfigMap objects .* covers only Service\./);
  const [covered, selector] = await findingsUnder(selectorGuard(["services", "configmaps"]));
  expect(covered).toMatchObject({ severity: "info", offers: [], message: expect.not.stringContaining("selectors") });
  expect(selector).toMatchObject({ severity: "warning", message: expect.stringContaining("that kro itself applies") });
  const [ours] = await findingsUnder(labelGuardsAmong([policy], [binding], bundled.kinds));
  expect(ours).toMatchObject({ severity: "info", message: expect.stringContaining("leaves selectors alone") });
});
