// Each way in which kubectl reaches a cluster, against servers on loopback.
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect } from "node:net";
import { dirname, join } from "node:path";
import { afterEach, expect, test, vi } from "vitest";
import { cli } from "../support/cli";
import {
  askWidget,
  certificate,
  imitation,
  kubeconfigOf,
  listen,
  open,
  reply,
  secureImitation,
  serving,
  temporaryDirectory,
  write,
} from "./support";

afterEach(() => void vi.unstubAllEnvs());

async function reach(cluster, user, options) {
  const opened = open({ a: { cluster, user } }, options);
  await opened.connection.load([]);
  const { state, problem } = opened.connection.status();
  return { ...opened, outcome: problem?.detail ?? state };
}

/** Joins each client to `server`, whatever address it asked for. */
function tunnel(proxy, server, asked = []) {
  return proxy.on("connect", (request, socket) => {
    asked.push(request.url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    const upstream = connect(new URL(server.url).port, "127.0.0.1").on("error", () => socket.destroy());
    socket.on("close", () => upstream.destroy()).on("error", () => {});
    socket.pipe(upstream).pipe(socket);
  });
}

test.each([
  [{ username: "a", password: "b" }, "Basic YTpi"],
  [{ "auth-provider": { name: "oidc", config: { "id-token": "id" } } }, "Bearer id"],
  [{ token: "static", exec: { apiVersion: "v1", command: "never-run" } }, "Bearer static"],
  [{ token: "static", tokenFile: "absent" }, "Bearer static"],
])("%j signs in with %s", async (user, authorization) => {
  const server = await secureImitation();
  expect((await reach(server.cluster, user)).outcome).toBe("ready");
  expect(server.heard[0].headers.authorization).toBe(authorization);
});

test.each([[{ "id-token": "expired" }], [{}]])(
  "for the OIDC provider %j, the cure is to run kubectl",
  async (config) => {
    const server = await secureImitation({ "*": reply(401) });
    const { connection } = await reach(server.cluster, { "auth-provider": { name: "oidc", config } });
    expect(askWidget(connection)).toMatchObject({
      reason: "unauthorized",
      detail: expect.stringContaining("Run any kubectl"),
    });
  },
);

test("a server with no scheme is http, which is sent the impersonation but no credentials", async () => {
  const server = await imitation();
  const user = { token: "t", as: "me", "as-groups": ["a", "b"] };
  expect((await reach({ server: new URL(server.url).host }, user)).outcome).toBe("ready");
  expect(server.heard[0].headers).toMatchObject({ "impersonate-user": "me", "impersonate-group": "a, b" });
  expect(server.heard[0].headers.authorization).toBeUndefined();
});

test.each(["SSL_CERT_FILE", "SSL_CERT_DIR"])("with no CA in the kubeconfig, %s is trusted", async (name) => {
  const { url } = await secureImitation();
  expect((await reach({ server: url })).outcome).toContain("not signed by a trusted");
  const file = write(join(temporaryDirectory(), "company.pem"), certificate().cert);
  vi.stubEnv(name, name === "SSL_CERT_FILE" ? file : dirname(file));
  expect((await reach({ server: url })).outcome).toBe("ready");
});

test("an IP address as tls-server-name is checked, and is not sent in the handshake", async () => {
  const server = await secureImitation();
  expect((await reach({ ...server.cluster, "tls-server-name": "192.0.2.1" })).outcome).toBe("ready");
  expect(server.heard[0].socket.servername).toBe(false);
  expect((await reach({ ...server.cluster, "tls-server-name": "192.0.2.2" })).outcome).toContain("another name");
});

test("an https proxy is trusted by the cluster's CA, and is asked for an IPv6 host in brackets", async () => {
  const [server, asked] = [await secureImitation(), []];
  const proxy = `https://${await listen(tunnel(createSecureServer(certificate()), server, asked))}`;
  const { port } = new URL(server.url);
  const cluster = {
    ...server.cluster,
    server: `https://[::1]:${port}`,
    "tls-server-name": "127.0.0.1",
    "proxy-url": proxy,
  };
  expect((await reach(cluster)).outcome).toBe("ready");
  expect(asked[0]).toBe(`[::1]:${port}`);
  asked.length = 0;
  expect((await reach({ server: server.url, "proxy-url": proxy })).outcome).toContain("not signed by a trusted");
  expect(asked).toEqual([]);
});

test("a proxy's refusal is not taken for the server's", async () => {
  const proxy = createServer().on("connect", (_request, socket) => socket.end("HTTP/1.1 403 Forbidden\r\n\r\n"));
  const { cluster } = await secureImitation();
  const { outcome } = await reach({ ...cluster, "proxy-url": `http://${await listen(proxy)}` });
  expect(outcome).toBe("The proxy refused the connection (HTTP 403).");
});

test("a 307 is followed, and the credentials stay with their server", async () => {
  const [server, other] = [await secureImitation(), await secureImitation()];
  server.routes["/moved"] = server.routes["/api"];
  server.routes["/api"] = reply(307, "", { location: "/moved" });
  server.routes["/apis"] = reply(307, "", { location: `${other.url}/apis` });
  const { outcome, connection } = await reach(server.cluster, { token: "t" });
  expect(outcome).toBe("ready");
  expect(server.heard.find(({ url }) => url === "/moved").headers.authorization).toBe("Bearer t");
  expect(other.heard.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  other.routes["/apis"] = reply(403);
  await connection.refresh();
  expect(askWidget(connection).detail).toContain("not sent your credentials");
});

test("a redirect without end, or from https to http, is unknown", async () => {
  const plain = await imitation();
  const to = async (location) => (await secureImitation({ "*": reply(307, "", { location }) })).cluster;
  expect((await reach(await to("/again"))).outcome).toContain("more than 10 times");
  expect((await reach(await to(`${plain.url}/api`))).outcome).toContain("not from a Kubernetes API server");
  expect(plain.requests).toEqual([]);
});

test.each([
  ["404 page not found\n", "unserved"],
  ["<html>", "unknown"],
])("with the 404 %j for /api, the other groups are served and the core group is %s", async (body, state) => {
  const { connection } = await reach((await imitation({ ...serving("Widget"), "/api": reply(404, body) })).cluster);
  expect([askWidget(connection).state, connection.view().ask("", "ConfigMap", ["v1"]).state]).toEqual([
    "served",
    state,
  ]);
});

test("with no kubeconfig, a pod's service account is used, and its newest token", async () => {
  const server = await secureImitation();
  const env = { KUBERNETES_SERVICE_HOST: "127.0.0.1", KUBERNETES_SERVICE_PORT: new URL(server.url).port };
  for (const [name, value] of Object.entries(env)) vi.stubEnv(name, value);
  const podRoot = temporaryDirectory();
  const mount = (name, text) => write(join(podRoot, "var/run/secrets/kubernetes.io/serviceaccount", name), text);
  const { connection, rewrite } = open(undefined, { env, podRoot });
  expect(connection.status().state).toBe("offline");
  mount("ca.crt", certificate().cert);
  mount("namespace", "ci\n");
  for (const token of ["first", "rotated"]) {
    mount("token", token);
    await connection.refresh();
    expect(connection.status()).toMatchObject({ state: "ready", context: "in-cluster", namespace: "ci" });
    expect(server.heard.at(-1).headers.authorization).toBe(`Bearer ${token}`);
  }
  rewrite({ own: await imitation() });
  await connection.refresh();
  expect(connection.status()).toMatchObject({ state: "ready", context: "own" });
});

test("polling follows an outage and the recovery, with one request in ten seconds", async () => {
  const server = await imitation();
  const { connection, clusters, clock } = await reach(server.cluster);
  const stateAfter = async (time) => {
    clock.time += time;
    await Promise.all([clusters.poll(), clusters.poll()]);
    return connection.status().problem?.reason ?? connection.status().state;
  };
  server.requests.length = 0;
  expect([await stateAfter(9000), await stateAfter(1000), await stateAfter(9000)]).toEqual(["ready", "ready", "ready"]);
  expect(server.requests).toEqual(["/version"]);
  server.routes["*"] = (request) => request.socket.destroy();
  expect(await stateAfter(10_000)).toBe("unreachable");
  delete server.routes["*"];
  expect(await stateAfter(10_000)).toBe("ready");
  server.routes["*"] = reply(401);
  expect(await stateAfter(10_000)).toBe("unauthorized");
  expect(new Set(server.heard.map(({ method }) => method))).toEqual(new Set(["GET"]));
});

test("the CLI shows a plugin's standard error, and loads the client library only for a cluster", async () => {
  const directory = temporaryDirectory();
  const { cluster } = await secureImitation();
  write(join(directory, "plugin"), `#!/bin/sh\necho Enter the code >&2\necho '{"status":{"token":"SECRET"}}'\n`, 0o700);
  const user = { exec: { apiVersion: "client.authentication.k8s.io/v1", command: "./plugin" } };
  const spy = 'process.on("exit", () => console.error(Object.keys(require.cache).join()))';
  const env = {
    KUBECONFIG: write(join(directory, "config"), kubeconfigOf({ a: { cluster, user } })),
    NODE_OPTIONS: `--require "${write(join(directory, "spy.cjs"), spy)}"`,
  };
  const [without, within] = await Promise.all(
    [[], ["--cluster"]].map((flags) => cli(directory, ["check", ...flags], { env })),
  );
  expect([without.status, within.status]).toEqual([0, 0]);
  expect(without.stderr).not.toContain("client-node");
  expect(within.stderr).toMatch(/Enter the code.*client-node/s);
  expect(within.stderr + within.stdout).not.toContain("SECRET");
});
