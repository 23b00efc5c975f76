import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { expect, test } from "vitest";
import { askWidget, listen, open, temporaryDirectory, write } from "./support";

/** No plugin here gives credentials, so the server is never asked. */
async function withPlugin(source, options = {}, command = process.execPath) {
  const directory = temporaryDirectory();
  write(join(directory, "plugin.cjs"), source);
  const exec = { apiVersion: "client.authentication.k8s.io/v1", command, args: ["plugin.cjs"] };
  const cluster = { server: `https://${await listen(createServer())}` };
  return open({ a: { cluster, user: { exec } } }, { directory, ...options });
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

test("a plugin that is not installed is named", async () => {
  const { connection } = await withPlugin("", {}, "./absent");
  await connection.load([]);
  expect(askWidget(connection).detail).toBe("The credential plugin absent could not be started (ENOENT).");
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
