import { expect, test } from "vitest";
import { cli } from "../support/cli";
import { folder } from "../support/files";

const map = (id, value, more = "") =>
  `    - { id: ${id}, ${more} template: { apiVersion: v1, kind: ConfigMap, metadata: { name: ${id} }, data: { a: "${value.replace("{", "${")}" } } }\n`;
const rgd = (kind, resources, status = "{}") => `apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata: { name: ${kind.toLowerCase()} }
spec:
  schema: { apiVersion: v1alpha1, kind: ${kind}, spec: { text: string }, status: ${status} }
  resources:
${resources}`;
const files = {
  "i.yaml": "{ apiVersion: kro.run/v1alpha1, kind: App, metadata: { name: one, namespace: ns }, spec: {} }",
};
const render = (root, ...flags) => cli(root, ["render", "app.yaml", "i.yaml", ...flags]);

test("placeholders hide neither a failure nor a field that the instance lacks", async () => {
  const resources =
    map("a", "x") +
    map("b", "id-{a.metadata.uid}") +
    map("maybe", "x", `includeWhen: ["\${a.metadata.uid != ''}"],`) +
    map("never", "x", 'includeWhen: ["${false}"],') +
    map("unset", "{schema.spec.text}") +
    map("broken", "{string(1 / (size(a.data.a) - 1))}");
  const app = rgd("App", resources, '{ id: "${a.metadata.uid}", gone: "${never.data.a}" }');
  const root = folder({ ...files, "app.yaml": app });
  const output = JSON.parse((await render(root, "--placeholders", "--format", "json")).stdout);
  expect(output.ids).toEqual(["a", "b", "maybe", "unset"]);
  expect(output.objects[1].data.a).toBe("id-<a.metadata.uid>");
  expect(output.status).toEqual({ id: "<a.metadata.uid>" });
  expect(output.placeholders.map(({ path }) => path.join("."))).toEqual([
    "objects.1.data.a",
    "objects.3.data.a",
    "status.id",
  ]);
  expect(output).toMatchObject({
    undecided: [{ id: "maybe" }],
    waiting: [{ id: "unset", reason: expect.stringContaining("the instance does not set") }],
    skipped: [{ id: "never" }],
    failed: [{ id: "broken" }],
  });
  expect((await render(root, "--placeholders")).stdout).toMatch(/^# Do not apply.*# id: b\n# Placeholders: data.a\n/s);
});

test("a nested RGD is expanded, and a Secret's value stays hidden in it", async () => {
  const resources = `    - { id: login, externalRef: { apiVersion: v1, kind: Secret, metadata: { name: login } } }
    - { id: part, template: { apiVersion: kro.run/v1alpha1, kind: Part, metadata: { name: p }, spec: { text: "\${string(login.data.key)}" } } }`;
  const root = folder({
    ...files,
    "app.yaml": rgd("App", resources),
    "part.yaml": rgd("Part", map("copy", "x-{schema.spec.text}")),
    "seen.yaml": "{ apiVersion: v1, kind: Secret, metadata: { name: login, namespace: ns }, data: { key: aHVudGVy } }",
  });
  const { stdout, stderr } = await render(root, "--recursive", "--observed", "seen.yaml");
  expect(stdout, stderr).toMatch(/# id: part\/copy.*a: \(secret\)/s);
  expect(stdout).not.toMatch(/aHVudGVy|hunter|read by no resource/);
  expect((await render(root, "--recursive", "--placeholders")).stdout).toContain("a: x-<schema.spec.text>");
});
