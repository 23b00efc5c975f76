import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { widgetCrd } from "../project/support";
import { eventually, startServer } from "../protocol/support";
import { configMap, graph, resource } from "../rules/support";
import { checkJson, cli } from "../support/cli";
import { folder } from "../support/files";
import { apiServer } from "./support";

let plain;
let mutating;
beforeAll(async () => {
  [plain, mutating] = await Promise.all([apiServer(), apiServer("mutating")]);
});

const POLICY = graph(resource("admissionregistration.k8s.io/v1beta1", "MutatingAdmissionPolicy"));

/** `contexts` gives each name its cluster and its user. The first is current. */
function kubeconfig(contexts, path = join(folder(), "config")) {
  const each = (key, body) => Object.entries(contexts).map(([name, pair]) => ({ name, [key]: body(name, pair) }));
  const config = {
    "current-context": Object.keys(contexts)[0],
    clusters: each("cluster", (_, [cluster]) => cluster),
    users: each("user", (_, [, user]) => user),
    contexts: each("context", (name) => ({ cluster: name, user: name })),
  };
  writeFileSync(path, JSON.stringify(config));
  return path;
}

const both = () => ({ plain: [plain.cluster, plain.admin], mutating: [mutating.cluster, mutating.admin] });

async function listening(server) {
  const sockets = [];
  server.on("connection", (socket) => sockets.push(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return { port: server.address().port, sockets };
}

test("one file gets opposite verdicts from two clusters", async () => {
  const root = folder({ "a.yaml": POLICY });
  const options = { env: { KUBECONFIG: kubeconfig(both()) } };
  const refused = await checkJson(root, ["--cluster"], options);
  expect(refused.findings).toMatchObject([
    { rule: "capability/unserved-kind", severity: "error", message: expect.stringContaining("`plain`") },
  ]);
  const accepted = await checkJson(root, ["--context", "mutating", "--require-schemas"], options);
  expect([accepted.status, accepted.findings]).toEqual([0, []]);
});

test("a context switch flips the verdict with no restart, and a pinned folder stays as it was", async () => {
  const KUBECONFIG = kubeconfig(both());
  const settings = (uri) => (uri?.endsWith("pinned") ? { cluster: { context: "plain" } } : {});
  const files = { "free/a.yaml": POLICY, "pinned/a.yaml": POLICY };
  const server = await startServer(files, { env: { KUBECONFIG }, folders: ["free", "pinned"], settings });
  const severities = () => Object.keys(files).map((name) => server.diagnostics(name)?.map(({ severity }) => severity));
  await Promise.all(Object.keys(files).map((name) => server.open(name)));
  await eventually(severities).toEqual([[1], [1]]);
  writeFileSync(
    KUBECONFIG,
    readFileSync(KUBECONFIG, "utf8").replace('"current-context":"plain"', '"current-context":"mutating"'),
  );
  await eventually(severities).toEqual([[], [1]]);
  expect(await server.request("kro/status", { uri: server.uriOf("free/a.yaml") })).toMatchObject({
    state: "ready",
    context: "mutating",
  });
});

test("no request is made while untrusted, nor by a warm recheck", async () => {
  const { port, sockets } = await listening(
    createServer((socket) => socket.pipe(connect(plain.port, "127.0.0.1").on("error", () => {})).pipe(socket)),
  );
  const KUBECONFIG = kubeconfig({ relayed: [{ ...plain.cluster, server: `https://127.0.0.1:${port}` }, plain.admin] });
  const server = await startServer({ "a.yaml": POLICY }, { env: { KUBECONFIG }, trusted: false });
  const severity = () => server.diagnostics("a.yaml")?.[0].severity;
  await server.open("a.yaml");
  await eventually(severity).toBe(2);
  expect([(await server.request("kro/refresh", {})).state, sockets.length]).toEqual(["untrusted", 0]);

  await server.notify("kro/trustGranted", {});
  await eventually(severity).toBe(1);
  await server.request("kro/refresh", {});
  const warm = sockets.length;
  for (const note of ["a", "b", "c"]) {
    await server.change("a.yaml", `${POLICY}# ${note}\n`);
    await eventually(severity).toBe(1);
  }
  expect([warm > 0, sockets.length]).toEqual([true, warm]);
});

test("a kind that only the workspace defines is a warning, until it is installed and refreshed", async () => {
  const files = { "a.yaml": graph(resource("example.com/v1", "Widget")), "crd.json": JSON.stringify(widgetCrd()) };
  const server = await startServer(files, { env: { KUBECONFIG: mutating.kubeconfig } });
  await server.open("a.yaml");
  await eventually(() => server.rules("a.yaml")).toEqual(["capability/not-installed"]);
  await mutating.apply(widgetCrd());
  await mutating.kubectl(["wait", "--for=condition=Established", "crd/widgets.example.com"]);
  await server.request("workspace/executeCommand", { command: "kro.refresh" });
  await eventually(() => server.rules("a.yaml")).toEqual([]);
});

test("kro's version comes from the cluster, and travels in a snapshot", async () => {
  const crd = widgetCrd();
  await plain.apply({ ...crd, metadata: { ...crd.metadata, labels: { "kro.run/kro-version": "v0.9.2" } } });
  const root = folder({ "a.yaml": graph(configMap("a: ${omit()}")) });
  const options = { env: { KUBECONFIG: plain.kubeconfig } };
  expect((await cli(root, ["snapshot", "--out", "cluster.snapshot"], options)).status).toBe(0);
  expect(readFileSync(join(root, "cluster.snapshot"), "utf8")).not.toContain(plain.admin.token);
  for (const report of [
    await checkJson(root, ["--cluster"], options),
    await checkJson(root, ["--snapshot", "cluster.snapshot"]),
  ]) {
    expect(report.summary.judgedAs).toEqual(["kro 0.9.2 (from the cluster)"]);
    expect(report.findings).toMatchObject([{ rule: "cel/misplaced-omit", severity: "warning" }]);
  }
});

describe("a cluster that cannot be asked is never said to lack a kind", () => {
  const TOKEN = "secret-token-for-this-test";
  const at = (port, scheme = "https") => ({ ...plain.cluster, server: `${scheme}://127.0.0.1:${port}` });
  const closedPort = async () => {
    const server = createServer();
    const { port } = await listening(server);
    await once(server.close(), "close");
    return port;
  };
  const html = () =>
    createHttpServer((_, reply) => reply.setHeader("content-type", "text/html").end("<html>Sign in</html>"));
  const failing = {
    apiVersion: "client.authentication.k8s.io/v1",
    command: process.execPath,
    args: ["-e", "process.exit(1)", TOKEN],
  };

  test.for([
    ["a bad token", async () => [plain.cluster, { token: TOKEN }], /unauthorized/],
    [
      "a wrong CA",
      async () => [{ ...mutating.cluster, server: plain.cluster.server }, { token: TOKEN }],
      /certificate/,
    ],
    ["a refused connection", async () => [at(await closedPort()), { token: TOKEN }], /refused/],
    ["an HTML reply", async () => [at((await listening(html())).port, "http"), { token: TOKEN }], /sign-in page/],
    ["a hung server", async () => [at((await listening(createServer())).port), { token: TOKEN }], /timeout/],
    ["a failing exec plugin", async () => [plain.cluster, { exec: failing }], /credential plugin .* failed/],
  ])("%s", async ([, target, cause]) => {
    const env = { KUBECONFIG: kubeconfig({ broken: await target() }) };
    const server = await startServer(
      { "a.yaml": graph(resource("example.com/v1", "Widget") + configMap("a: ${wbe.kind}", { id: "b" })) },
      { env },
    );
    const command = cli(server.root, ["check", "--cluster"], { env });
    await server.open("a.yaml");
    await expect
      .poll(() => server.rules("a.yaml"), { timeout: 60_000 })
      .toEqual(["capability/cluster-unknown", "capability/no-schema", "reference/unknown-resource"]);
    expect(server.diagnostics("a.yaml")[0].message).toMatch(cause);
    const [first] = server.heard.filter(({ method }) => method === "textDocument/publishDiagnostics");
    // The first diagnostics did not wait for the cluster.
    expect(first.params.diagnostics.map(({ code }) => code)).toEqual(["reference/unknown-resource"]);
    const { status, stdout, stderr } = await command;
    expect([status, stderr]).toEqual([2, expect.stringMatching(cause)]);
    expect(JSON.stringify(server.heard) + stdout + stderr).not.toMatch(new RegExp(`${TOKEN}|unserved`));
  });
});
