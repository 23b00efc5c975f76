import { chmodSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { eventually, startServer } from "../protocol/support";
import { cli } from "../support/cli";
import { folder } from "../support/files";
import { deploy, installKinds, PASSWORD, SHOP, stamps, TOKEN } from "./live-support";
import { type ApiServer, apiServer } from "./support";

let server: ApiServer;

beforeAll(async () => {
  server = await apiServer();
  await installKinds(server);
});

const run = (args, files = {}) =>
  cli(folder({ "rgd.yaml": SHOP, ...files }), ["inspect", ...args], { env: { KUBECONFIG: server.kubeconfig } });

/** `shown` has each finding's rule and the token that it stands on. */
async function inspect(namespace, args = [], files = {}) {
  const result = await run(["app/web", "-n", namespace, "--format", "json", ...args], files);
  if (!result.stdout) throw new Error(result.stderr);
  const { findings } = JSON.parse(result.stdout);
  const lines = (files["rgd.yaml"] ?? SHOP).split("\n");
  const shown = findings.map(({ rule, line, column, endColumn }) => [
    rule,
    lines[line - 1].slice(column - 1, endColumn - 1),
  ]);
  return { ...result, findings, shown, messages: findings.map(({ message }) => message) };
}

const matching = (...patterns) => patterns.map((pattern) => expect.stringMatching(pattern));

async function edit(kubectl, object, script) {
  const editor = join(folder({ editor: `#!/bin/sh\nsed -i.bak '${script}' "$1"\n` }), "editor");
  chmodSync(editor, 0o700);
  vi.stubEnv("KUBE_EDITOR", editor);
  onTestFinished(() => void vi.unstubAllEnvs());
  await kubectl("edit", object);
}

test("an untouched instance shows no drift, and afterwards exactly what was touched, with its manager", async () => {
  const { kubectl, applyAs } = await deploy(server, "drift");
  const status = JSON.stringify({ metadata: { annotations: { seen: "1" } }, status: { replicas: 2 } });
  await kubectl("patch", "deployment/web", "--subresource=status", "--type=merge", "-p", status);
  expect(await inspect("drift", ["--fail-on", "warning"])).toMatchObject({
    status: 0,
    findings: [],
    stderr: expect.stringContaining("5 objects compared, none with drift.\n"),
  });

  await kubectl("scale", "deployment/web", "--replicas=5");
  await kubectl("label", "deployment/web", "team=a", "example.com/tier=b");
  await edit(kubectl, "deployment/web", "s/nginx:1.27/nginx:1.28/; s/name: DEBUG/name: EXTRA/");
  const containers = [
    { name: "app", args: ["--port", "9090"], env: [{ name: "MODE", value: "prod" }] },
    { name: "sidecar", image: "envoy" },
  ];
  await applyAs(
    "argocd",
    {
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata: { name: "web" },
      spec: { template: { spec: { containers } } },
    },
    {
      apiVersion: "example.com/v1",
      kind: "Widget",
      metadata: { name: "widget-b" },
      spec: { routes: [{ port: 80, target: "old" }] },
    },
  );
  const drifted = await inspect("drift", ["--fail-on", "warning"]);
  expect(drifted.status).toBe(1);
  expect(drifted.shown).toEqual([
    ["live/undeclared-field", "labels"],
    ["live/undeclared-field", "labels"],
    ["live/changed-field", "${schema.spec.replicas}"],
    ["live/undeclared-field", "containers"],
    ["live/changed-field", "nginx:1.27"],
    ["live/changed-field", "args"],
    ["live/undeclared-field", "env"],
    ["live/contested-field", "prod"],
    ["live/missing-field", "name"],
    ["live/changed-field", "web"],
  ]);
  expect(drifted.messages).toEqual(
    matching(
      /^`metadata.labels\["example.com\/tier"\]` .* by `kubectl-label`,/,
      /^`metadata.labels.team` of Deployment drift\/web .* set to `"a"` by `kubectl-label`,/,
      /^`spec.replicas` .* is `5`, but the RGD renders `2`. It was set by `kubectl` \(through scale\)\./,
      /containers\[name=sidecar\]` .* by `argocd`,/,
      /containers\[name=app\].image` .* by `kubectl-edit`\./,
      /containers\[name=app\].args` .* by `argocd`\./,
      /env\[name=EXTRA\]` .* by `kubectl-edit`,/,
      /env\[name=MODE\].value` .* also owned by `argocd`\./,
      /env\[name=DEBUG\]` is not on Deployment/,
      /^`spec.routes\[port=80,protocol=TCP\].target` of Widget drift\/widget-b .* by `argocd`\./,
    ),
  );
  const { stdout } = await run(["apps.kro.run/web", "rgd.yaml", "-n", "drift", "--diff"]);
  expect(stdout).toContain(" spec:\n-  replicas: 2\n+  # set by kubectl (through scale)\n+  replicas: 5\n");

  const configuration = `
    rules: { live/missing-field: "off", live/changed-field: error }
    acceptedDrift: [{ kind: Deployment, path: spec.replicas }, { manager: "argo*" }, { path: "metadata.labels", kind: Service }, { path: "spec.*.env", manager: kubectl-edit }]`;
  const text = SHOP.replace("labels: { app: web }\n", "labels: { app: web } # kro-analyzer-ignore live: known\n");
  const accepted = await inspect("drift", [], { "kro-analyzer.yaml": configuration, "rgd.yaml": text });
  expect(accepted).toMatchObject({ status: 1, shown: [["live/changed-field", "nginx:1.27"]] });
});

test("no Secret's value is shown, nor what was computed or copied from one", async () => {
  const { kubectl } = await deploy(server, "secrets");
  await kubectl(
    "patch",
    "secret/login",
    "-p",
    JSON.stringify({ stringData: { password: "rotated-one", extra: "added-one" } }),
  );
  await kubectl("patch", "secret/token", "-p", JSON.stringify({ stringData: { value: "rotated-two" } }));
  await kubectl("set", "env", "deployment/web", `MODE=postgres://app:${PASSWORD}@db`, "COPY=rotated-two");
  const { shown, stdout, stderr } = await inspect("secrets");
  expect(shown).toEqual([
    ["live/undeclared-field", "stringData"],
    ["live/changed-field", "${schema.spec.password}"],
    ["live/undeclared-field", "env"],
    ["live/changed-field", "prod"],
    ["live/out-of-date", '"${string(token.data.value).upperAscii()}"'],
  ]);
  const diff = (await run(["app/web", "-n", "secrets", "--diff"])).stdout;
  expect(diff).toContain("password: (secret)");
  const spelledOut = SHOP.replace("${schema.spec.password}", PASSWORD).replace("value: prod", `value: x${PASSWORD}`);
  const pretty = (await run(["app/web", "-n", "secrets"], { "rgd.yaml": spelledOut })).stdout;
  expect(pretty).toContain("password: *****");
  for (const value of [PASSWORD, TOKEN, "rotated-one", "rotated-two", "added-one"])
    for (const form of [value, btoa(value), value.toUpperCase()])
      expect(stdout + stderr + diff + pretty).not.toContain(form);
});

test("objects that carry the instance's label are listed, over several pages, with their fate", async () => {
  const { applyAs } = await deploy(server, "strays");
  const stray = (kind, name, id, rest = {}) => ({
    apiVersion: "v1",
    kind,
    metadata: { name, labels: stamps("strays", id) },
    ...rest,
  });
  const spec = { selector: { app: "db", "kro.run/kro-version": "v0.9.3" }, ports: [{ port: 80 }] };
  await applyAs("operator", stray("Service", "db", "widgets", { spec }), stray("ConfigMap", "db", "widgets"));
  await applyAs("kro.run/applyset", stray("Secret", "old", "dropped"));
  const { findings, shown, messages } = await inspect("strays");
  expect(shown).toEqual([
    ["live/out-of-date", "resources"],
    ["live/inherited-label", "widgets"],
    ["live/inherited-label", "widgets"],
    ["live/selected-label", "widgets"],
  ]);
  expect(findings.map(({ severity }) => severity)).toEqual(["warning", "info", "warning", "warning"]);
  expect(messages).toEqual(
    matching(
      /^kro applied Secret strays\/old .* kro prunes it when it next reconciles/,
      /^ConfigMap strays\/db .*`operator` did. kro does not prune it/,
      /^Service strays\/db .*`operator` did. kro prunes it when it next reconciles/,
      /^`spec.selector` of Service strays\/db selects on `kro.run\/kro-version`/,
    ),
  );
  const items = Array.from({ length: 500 }, (_, index) => stray("ConfigMap", `many-${index}`, "widgets"));
  await server.kubectl(
    ["create", "-n", "strays", "--validate=false", "-f", "-"],
    JSON.stringify({ apiVersion: "v1", kind: "List", items }),
  );
  expect((await inspect("strays")).messages[1]).toContain("and 497 more carry");
});

test("missing, forbidden and unreachable are different results, and each says what is lacking", async () => {
  const { kubectl } = await deploy(server, "partial");
  await kubectl("delete", "widget/widget-a");
  await kubectl("label", "widget/widget-b", "--overwrite", "applyset.kubernetes.io/part-of=another");
  expect(await inspect("partial")).toMatchObject({
    status: 0,
    messages: matching(/widget-b belongs to another ApplySet/, /^Widget partial\/widget-a does not exist/),
  });
  expect(await run(["app/none", "-n", "partial"])).toMatchObject({
    status: 2,
    stderr: "kro-analyzer: App partial/none does not exist.\n",
  });
  expect((await run(["app/web", "-n", "partial", "--context", "restricted"])).stderr).toContain(
    "App partial/web cannot be read (forbidden)",
  );

  await kubectl("create", "role", "reader", "--verb=get,list", "--resource=apps.kro.run,deployments,services,widgets");
  await kubectl("create", "rolebinding", "reader", "--role=reader", "--user=restricted");
  const restricted = await inspect("partial", ["--context", "restricted"]);
  expect(restricted).toMatchObject({ status: 2, stderr: expect.stringContaining("The result is partial.") });
  expect(restricted.shown).toEqual([
    ["live/forbidden", "resources"],
    ["live/forbidden", "token"],
    ["live/forbidden", "login"],
    ["live/not-compared", "deployment"],
    ["live/not-compared", "service"],
    ["live/not-compared", "widgets"],
  ]);

  // Its Service does not exist, so the server itself answers that the API is down.
  const service = { namespace: "default", name: "none" };
  const down = { group: "down.example.com", version: "v1", service, groupPriorityMinimum: 1, versionPriority: 1 };
  await server.apply({
    apiVersion: "apiregistration.k8s.io/v1",
    kind: "APIService",
    metadata: { name: "v1.down.example.com" },
    spec: down,
  });
  onTestFinished(async () => void (await kubectl("delete", "apiservice/v1.down.example.com")));
  const text = `${SHOP}    - id: far\n      template: { apiVersion: down.example.com/v1, kind: Far, metadata: { name: far } }\n`;
  const last = async () => (await inspect("partial", [], { "rgd.yaml": text })).shown.at(-1);
  await expect.poll(last, { timeout: 60_000 }).toEqual(["live/unreachable", "far"]);
});

test("the server lists instances, and shows the findings on unsaved text until it is edited", async () => {
  await deploy(server, "editor");
  const editor = await startServer({ "rgd.yaml": SHOP }, { env: { KUBECONFIG: server.kubeconfig } });
  await editor.open("rgd.yaml", SHOP.replace("nginx:1.27", "nginx:2"));
  await eventually(() => editor.rules("rgd.yaml")).toBeDefined();
  const uri = editor.uriOf("rgd.yaml");
  const { instances } = await editor.request("kro/listInstances", { uri });
  const instance = instances.find(({ namespace }) => namespace === "editor");
  const { rendered, live } = await editor.request("kro/inspect", { uri, instance });
  expect([rendered, live]).toEqual(matching(/image: nginx:2\n/, /# set by kro\n *image: nginx:1.27\n/));
  await eventually(() => editor.rules("rgd.yaml")).toEqual(["live/out-of-date"]);
  await editor.change("rgd.yaml", SHOP);
  await eventually(() => editor.rules("rgd.yaml")).toEqual([]);
  expect(await editor.request("kro/guardVersion", { uri })).toEqual({
    refusal: expect.stringContaining("does not serve MutatingAdmissionPolicy"),
  });
});
