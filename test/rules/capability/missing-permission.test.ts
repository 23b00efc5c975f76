import { test } from "vitest";
import { expectFindings, rgd } from "../../support/findings";

const app = (marked) =>
  rgd(`
    resources:
      - id: secret
        externalRef: { apiVersion: v1, kind: Secret, metadata: { name: shared } }
      - id: account
        template: { apiVersion: v1, kind: ServiceAccount, metadata: { name: "\${schema.metadata.name}" } }
      - id: settings
        template: { apiVersion: v1, kind: ConfigMap, metadata: { name: "\${schema.metadata.name}" } }
  `).replace(`kind: ${marked ?? "none"}`, `kind: «${marked}»`);

const rule = (group, resources, verbs = "*") => ({
  apiGroups: [group],
  resources: resources.split(" "),
  verbs: verbs.split(" "),
});
const role = (rules, value = "true") =>
  JSON.stringify({
    kind: "ClusterRole",
    metadata: { labels: { "rbac.kro.run/aggregate-to-controller": value } },
    rules,
  });
const OWN = rule("kro.run", "apps apps/status");
const CORE = rule("", "*");

test.each([
  ["wildcards", role([rule("*", "*")])],
  ["every status", role([rule("kro.run", "apps */status"), CORE])],
  ["only reading a reference", role([OWN, rule("", "serviceaccounts"), rule("", "secrets", "get list watch")])],
  ["two roles", `${role([OWN])}\n---\n${role([CORE])}`],
  ["a role that is not aggregated", role([], "false")],
  [
    "a template",
    "kind: ClusterRole\nmetadata:\n  labels:\n    rbac.kro.run/aggregate-to-controller: 'true'\n{{- if .x }}",
  ],
])("nothing is missing with %s", (_name, text) => expectFindings(app(), [], { files: { "rbac/role.yaml": text } }));

test.each([
  ["App", [rule("kro.run", "apps"), CORE], "update `apps/status`"],
  ["Secret", [OWN, rule("", "serviceaccounts"), rule("apps", "secrets")], "`secrets` in the core group"],
  ["ServiceAccount", [OWN, rule("", "*", "get list watch create patch")], "delete `serviceaccounts`"],
])("%s is left out", (kind, rules, message) =>
  expectFindings(app(kind), [{ rule: "capability/missing-permission", message }], {
    files: { "rbac/role.yaml": role(rules) },
  }),
);

test("a kind whose plural is unknown is not judged", () =>
  expectFindings(app().replace("v1, kind: Secret", "example.com/v1, kind: «Vault»"), ["capability/no-schema"], {
    files: { "role.yaml": role([OWN, CORE]) },
  }));
