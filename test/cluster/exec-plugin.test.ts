import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { findProgram } from "../../server/src/host/find-program";
import { testHost } from "../support/host";
import { askWidget, eventually, listen, open, secureImitation, temporaryDirectory, write } from "./support";

const SIGNS_IN = "console.log(JSON.stringify({ status: { token: 'T' } }))";
const COUNTS = "require('fs').appendFileSync('runs', 'x');";
const WAITS =
  "while (!require('fs').existsSync('go')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);";
const runsIn = (directory) => readFileSync(join(directory, "runs"), "utf8").length;

async function withPlugin(source, options = {}, given = {}) {
  const directory = temporaryDirectory();
  write(join(directory, "plugin.cjs"), source);
  const exec = {
    apiVersion: "client.authentication.k8s.io/v1",
    command: process.execPath,
    args: ["plugin.cjs"],
    ...given,
  };
  const server = await secureImitation();
  return { server, ...open({ a: { cluster: server.cluster, user: { exec } } }, { directory, ...options }) };
}

/** A plugin whose child hangs. The child holds a connection open, so the test sees it start and end. */
async function hungPlugin(options) {
  const witness = createServer();
  const [host, port] = (await listen(witness)).split(":");
  const child = `require("net").connect(${port}, "${host}")`;
  const source = `require("child_process").spawnSync(process.execPath, ["-e", ${JSON.stringify(child)}])`;
  const started = once(witness, "connection").then(([socket]) => ({ ended: once(socket.resume(), "close") }));
  return { ...(await withPlugin(source, options)), started };
}

test.each([
  ["console.error('SECRET'); console.log('SECRET'); process.exit(3)", /failed \(status 3\)/],
  ["console.log('SECRET')", /printed no credentials/],
  ["console.log(JSON.stringify({ status: {} }))", /printed no credentials/],
  ["require('fs').readFileSync(0); process.exit(4)", /failed \(status 4\)/],
  ["console.log('SECRET'.repeat(1e6))", /larger than 1 MB/],
])("a plugin that runs %s is unknown, and its output is not repeated", async (source, cause) => {
  const { connection } = await withPlugin(source);
  await connection.load([]);
  expect(askWidget(connection)).toMatchObject({ state: "unknown", detail: expect.stringMatching(cause) });
  expect(JSON.stringify(connection.status())).not.toContain("SECRET");
});

test("a plugin that is not installed is named, with its hint", async () => {
  const { connection } = await withPlugin("", {}, { command: "./absent", installHint: "Use brew." });
  await connection.load([]);
  expect(askWidget(connection).detail).toBe("The credential plugin absent was not found. Use brew.");
});

test("parallel questions start one copy, and edits do not start another", async () => {
  const { connection, directory } = await withPlugin("require('fs').appendFileSync('runs', 'x')");
  await Promise.all([connection.load([]), connection.load(["v1"])]);
  await connection.load(["v1"]);
  expect(readFileSync(join(directory, "runs"), "utf8")).toBe("x");
});

test("a hung plugin is ended at the deadline, with its children", async () => {
  const { connection, started } = await hungPlugin({ deadlines: { plugin: 3000 } });
  await connection.load([]);
  expect(askWidget(connection)).toMatchObject({
    reason: "timeout",
    detail: expect.stringContaining("credential plugin"),
  });
  await (await started).ended;
});

test("dispose ends a running plugin", async () => {
  const { connection, clusters, started } = await hungPlugin({ deadlines: { plugin: 3_600_000 } });
  const loading = connection.load([]);
  const { ended } = await started;
  clusters.dispose();
  await Promise.all([loading, ended]);
  expect(connection.status().state).toBe("offline");
});

test("a slow sign-in outlasts the questions that wait for it, and runs once", async () => {
  const { connection, directory, server } = await withPlugin(COUNTS + WAITS + SIGNS_IN, {
    deadlines: { patience: 50 },
  });
  await connection.load([]);
  await connection.refresh();
  expect(askWidget(connection)).toMatchObject({ reason: "timeout", detail: expect.stringContaining("still running") });
  write(join(directory, "go"), "");
  await eventually(() => connection.refresh().then(() => expect(connection.status().state).toBe("ready")));
  expect([runsIn(directory), server.heard[0].headers.authorization]).toEqual([1, "Bearer T"]);
});

test("on a command line, a question waits as long as the plugin runs", async () => {
  const { connection } = await withPlugin(SIGNS_IN, { deadlines: { patience: 0 }, terminal: { canPrompt: false } });
  await connection.load([]);
  expect(connection.status().state).toBe("ready");
});

test("a sign-in that was abandoned starts again only at a refresh", async () => {
  const source = `${COUNTS}${WAITS}process.exit(1)`;
  const { connection, directory, clock } = await withPlugin(source, { deadlines: { patience: 50 } });
  const later = async () => {
    clock.time += 60_000;
    await connection.load([]);
    expect(askWidget(connection).detail).toContain("failed (status 1)");
  };
  await connection.load([]);
  write(join(directory, "go"), "");
  await eventually(later);
  await later();
  expect(runsIn(directory)).toBe(1);
  await connection.refresh();
  await eventually(() => expect(runsIn(directory)).toBe(2));
});

test("polling never starts a plugin to renew credentials, or after it has failed", async () => {
  const expired =
    "console.log(JSON.stringify({ status: { token: 'T', expirationTimestamp: '1970-01-01T00:17:00Z' } }))";
  for (const source of [expired, "process.exit(1)"]) {
    const { connection, clusters, directory, clock } = await withPlugin(COUNTS + source);
    await connection.load([]);
    clock.time += 60_000;
    await clusters.poll();
    expect(runsIn(directory)).toBe(1);
  }
});

test.each([
  ["IfAvailable", { canPrompt: true }, { input: true, errors: true }],
  ["Always", { canPrompt: true }, { input: true, errors: true }],
  ["Never", { canPrompt: true }, { input: false, errors: true }],
  ["IfAvailable", { canPrompt: false }, { input: false, errors: true }],
  ["IfAvailable", undefined, { input: false, errors: false }],
  ["Always", { canPrompt: false }, undefined],
])("interactiveMode %s with the terminal %j shares %j", async (interactiveMode, terminal, shares) => {
  let run;
  const runProgram = async (program) => {
    run = program;
    return { status: 1, output: "" };
  };
  const { connection } = await withPlugin("", { terminal, runProgram }, { interactiveMode });
  await connection.load([]);
  expect(run?.shares).toEqual(shares);
  if (shares) expect(JSON.parse(run.env.KUBERNETES_EXEC_INFO).spec.interactive).toBe(shares.input);
  else expect(askWidget(connection).detail).toContain("needs a terminal");
});

const allowing = (entry) => `credentialPluginPolicy: Allowlist\ncredentialPluginAllowlist: [${entry}]`;

test.each([
  ["aliases: []", {}, undefined],
  ["credentialPluginPolicy: AllowAll", {}, undefined],
  ["credentialPluginPolicy: DenyAll", {}, /does not allow/],
  ["credentialPluginPolicy: DenyAll", { KUBERC: "off" }, undefined],
  ["credentialPluginPolicy: DenyAll", { KUBECTL_KUBERC: "false" }, undefined],
  ["", { KUBERC: "/absent/kuberc" }, /cannot be read/],
  [allowing("{ command: login }"), {}, undefined],
  [allowing("{ name: HOME/bin/login }"), {}, undefined],
  [allowing("{ command: HOME/other/login }"), {}, /does not allow/],
  ["credentialPluginPolicy: Allowlist", {}, /does not allow/],
  ["credentialPluginAllowlist: [{ command: login }]", {}, /is not Allowlist/],
  ["credentialPluginPolicy: denyall", {}, /no valid `credentialPluginPolicy`/],
  ["credentialPluginPolicy: [", {}, /cannot be read/],
])("the kuberc %j with %j refuses: %s", async (kuberc, env, refusal) => {
  const HOME = temporaryDirectory();
  write(join(HOME, ".kube/kuberc"), kuberc.replace("HOME", HOME));
  for (const folder of ["bin", "other"]) write(join(HOME, folder, "login"), "#!/bin/sh\n: > runs\n", 0o700);
  const options = { env: { HOME, PATH: join(HOME, "bin"), ...env } };
  const { connection, directory } = await withPlugin("", options, { command: "login" });
  await connection.load([]);
  expect(askWidget(connection).detail).toMatch(refusal ?? /printed no credentials/);
  expect(existsSync(join(directory, "runs"))).toBe(!refusal);
});

test("a program is found by PATHEXT on Windows, and never through a relative PATH", () => {
  const folder = temporaryDirectory();
  const [bare, script] = ["az", "az.cmd"].map((name) => write(join(folder, name), "", 0o700));
  write(join(folder, "first/az"), "");
  const PATH = [join(folder, "first"), "node_modules/.bin", folder].join(delimiter);
  const find = (platform, command) => findProgram(testHost({ platform, env: { PATH, PATHEXT: ".EXE;.CMD" } }), command);
  expect([find("win32", "az"), find("win32", "az.cmd"), find("win32", bare)]).toEqual([script, script, script]);
  expect([find("linux", "az"), find("linux", "vitest")]).toEqual([bare, undefined]);
});
