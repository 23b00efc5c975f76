import { once } from "node:events";
import { createServer } from "node:net";
import { expect, test } from "vitest";
import { aggregated, askWidget, imitation, listen, open, reply, resource, serving, WIDGET } from "./support";

const HTML = "<html>Sign in. You sent SECRET.</html>";

test.each([
  ["HTML with 200", reply(200, HTML), "other", /not from a Kubernetes API server/],
  ["HTML with 404", reply(404, HTML), "other", /not from a Kubernetes API server/],
  ["a redirect", reply(302, "", { location: "/sign-in" }), "other", /not from a Kubernetes API server/],
  ["foreign JSON", reply(200, {}), "other", /not from a Kubernetes API server/],
  ["an unasked 304", reply(304), "other", /not from a Kubernetes API server/],
  ["a plain 404", reply(404, "404 page not found\n"), "other", /HTTP 404/],
  ["401", reply(401, { kind: "Status", message: "SECRET" }), "unauthorized", /HTTP 401/],
  ["429", reply(429), "other", /limiting requests/],
  ["500", reply(500, "SECRET"), "other", /HTTP 500/],
  ["HTML with 502", reply(502, HTML), "unreachable", /HTTP 502/],
  ["504", reply(504), "timeout", /HTTP 504/],
  ["a reset", (request) => request.socket.destroy(), "unreachable", /ECONNRESET/],
  ["broken gzip", reply(200, HTML, { "content-encoding": "gzip" }), "other", /Z_DATA_ERROR/],
])("%s is unknown, and its body is not repeated", async (_name, route, reason, cause) => {
  const server = await imitation({ "*": route });
  const { connection } = open({ a: server });
  await connection.load(["example.com/v1"]);
  expect(askWidget(connection)).toEqual({ state: "unknown", reason, detail: expect.stringMatching(cause) });
  expect(connection.status()).toMatchObject({ state: "unknown", context: "a", problem: askWidget(connection) });
  expect(await connection.get(WIDGET, "default", "a")).toEqual(askWidget(connection));
  expect(JSON.stringify(connection.status())).not.toContain("SECRET");
  expect(server.requests).not.toContain("/sign-in");
});

test.each([
  ["never answers", () => {}],
  ["stops in mid-reply", (_request, response) => response.writeHead(200).write("{")],
])("a server that %s is a timeout", async (_name, route) => {
  const { connection } = open({ a: await imitation({ "*": route }) }, { deadlines: { request: 200 } });
  await connection.load([]);
  expect(askWidget(connection)).toMatchObject({ reason: "timeout", detail: "The server did not answer within 0.2 s." });
});

test.each([
  ["http", ""],
  ["http", "HTTP/1.1 200 OK\r\n\r\n"],
  ["socks5", ""],
])("a proxy (%s) that hangs after %j is a timeout, and is hung up on", async (scheme, greeting) => {
  const proxy = createServer((socket) => socket.once("data", () => socket.write(greeting)));
  const closed = [];
  proxy.on("connection", (socket) => closed.push(new Promise((resolve) => socket.resume().on("close", resolve))));
  const address = await listen(proxy);
  const cluster = { server: `https://${address}`, "proxy-url": `${scheme}://${address}` };
  const { connection } = open({ a: { cluster } }, { deadlines: { request: 1000 } });
  await connection.load([]);
  expect(askWidget(connection).reason).toBe("timeout");
  expect(closed).not.toEqual([]);
  await Promise.all(closed);
});

test("a refused connection is named, and a proxy's password is not", async () => {
  const closed = createServer();
  const address = await listen(closed);
  await once(closed.close(), "close");
  const server = `https://${address}`;
  const { clusters } = open({
    direct: { cluster: { server } },
    proxied: { cluster: { server, "proxy-url": `http://me:SECRET@${address}` } },
  });
  const detailOf = async (context) => (await clusters.connection(context).list(WIDGET)).detail;
  expect(await detailOf("direct")).toBe("The connection was refused (ECONNREFUSED).");
  expect(await detailOf("proxied")).toBe("The server could not be reached through the proxy (ECONNREFUSED).");
});

test.each([
  [429, { "retry-after": "2" }, [2000, 2000]],
  [429, { "retry-after": "3600" }, []],
  [503, {}, [250, 500]],
  [403, { "retry-after": "1" }, []],
])("retries of %i with %j are bounded", async (status, headers, sleeps) => {
  const server = await imitation({ ...serving("Widget"), "/apis": reply(status, "", headers) });
  const { connection, clock } = open({ a: server });
  await connection.load([]);
  expect(clock.sleeps).toEqual(sleeps);
  expect(server.count("/apis")).toBe(sleeps.length + 1);
  expect(askWidget(connection).state).toBe("unknown");
});

test("a retry that succeeds is an answer", async () => {
  const server = await imitation();
  const replies = [reply(429), server.routes["/apis"]];
  server.routes["/apis"] = (...exchange) => replies.shift()(...exchange);
  const { connection } = open({ a: server });
  await connection.load([]);
  expect(askWidget(connection).state).toBe("served");
});

test("without aggregated discovery each version is asked, and one that fails spoils no other", async () => {
  const resources = (kind) => ({ kind: "APIResourceList", resources: [{ name: "things", kind, namespaced: true }] });
  const versions = ["v1", "v2", "v3"].map((version) => ({ version }));
  const server = await imitation({
    "/gateway/api": reply(200, { kind: "APIVersions", versions: ["v1"] }),
    "/gateway/api/v1": reply(200, resources("ConfigMap")),
    "/gateway/apis": reply(200, { kind: "APIGroupList", groups: [{ name: "example.com", versions }] }),
    "/gateway/apis/example.com/v1": reply(200, resources("Widget")),
    "/gateway/apis/example.com/v2": reply(503, "service unavailable"),
    "/gateway/apis/example.com/v3": reply(200, {}),
  });
  const { connection } = open({ a: { cluster: { server: `${server.url}/gateway/` } } });
  await connection.load([]);
  const view = connection.view();
  expect(view.ask("", "ConfigMap", ["v1"]).state).toBe("served");
  expect(versions.map(({ version }) => view.ask("example.com", "Gadget", [version]).state)).toEqual([
    "unserved",
    "unknown",
    "unknown",
  ]);
});

test("a proxy's 404 for an object is neither missing nor unserved", async () => {
  const path = "/apis/example.com/v1/namespaces/default/widgets";
  const server = await imitation({ ...serving("Widget"), [`${path}/a`]: reply(404, HTML), [path]: reply(200, {}) });
  const { connection } = open({ a: server });
  expect((await connection.get(WIDGET, undefined, "a")).state).toBe("unknown");
  expect((await connection.list(WIDGET, { namespace: "default" })).state).toBe("unknown");
});

test("a list that never ends is refused", async () => {
  const { connection } = open({
    a: await imitation({
      ...serving("Widget"),
      "/apis/example.com/v1/widgets": reply(200, { metadata: { continue: "more" }, items: [] }),
    }),
  });
  expect((await connection.list(WIDGET)).detail).toContain("too many");
});

test("of two resources with one kind, the readable one is used", async () => {
  const resources = [{ ...resource("Widget"), resource: "processedwidgets", verbs: ["create"] }, resource("Widget")];
  const routes = {
    ...serving("Widget"),
    "/apis": reply(200, aggregated("example.com", [{ version: "v1", resources }])),
  };
  const { connection } = open({ a: await imitation(routes) });
  await connection.load([]);
  expect(connection.view().kinds.map(({ plural }) => plural)).toEqual(["widgets", "configmaps"]);
});
