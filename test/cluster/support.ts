import { once } from "node:events";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { generate } from "selfsigned";
import { onTestFinished, vi } from "vitest";
import { stringify } from "yaml";
import { Clusters } from "../../server/src/cluster/clusters";
import { systemClock } from "../../server/src/host/node";
import { testHost } from "../support/host";

export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 20 });

export function temporaryDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "kro-cluster-"));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

export function write(path, text, mode = 0o600) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(`${path}.new`, text, { mode });
  renameSync(`${path}.new`, path);
  return path;
}

export const textUnder = (directory) =>
  readdirSync(directory, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"))
    .join("\n");

/** A kubeconfig with a cluster, a user and a context for each name. The first is current unless one is given. */
export function kubeconfigOf(contexts, current = Object.keys(contexts)[0]) {
  const all = Object.entries(contexts);
  return stringify({
    "current-context": current,
    clusters: all.map(([name, { cluster }]) => ({ name, cluster })),
    users: all.map(([name, { user = {} }]) => ({ name, user })),
    contexts: all.map(([name, { namespace }]) => ({ name, context: { cluster: name, user: name, namespace } })),
  });
}

/** Time passes only when a test, or a sleep, moves it. */
export function fakeClock() {
  const clock = {
    time: 1_000_000,
    sleeps: [],
    now: () => clock.time,
    async sleep(duration) {
      clock.sleeps.push(duration);
      clock.time += duration;
    },
  };
  return clock;
}

/** `Clusters` over a kubeconfig and a cache of its own, and never the environment of whoever runs the tests. */
export function open(contexts, { directory = temporaryDirectory(), env = {}, ...options } = {}) {
  const path = join(directory, "config");
  const rewrite = (next, current) => write(path, kubeconfigOf(next, current));
  if (contexts) rewrite(contexts);
  const all = {
    env: { PATH: process.env.PATH, KUBECONFIG: path, ...env },
    cacheDirectory: join(directory, "cache"),
    clock: fakeClock(),
    onChange: vi.fn(),
    watchInterval: 20,
    ...options,
  };
  const clusters = new Clusters(testHost({ ...all, clock: { ...systemClock, ...all.clock } }), all);
  onTestFinished(() => clusters.dispose());
  return { ...all, directory, path, rewrite, clusters, connection: clusters.connection() };
}

/** Listens on a free loopback port until the test ends. */
export async function listen(server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    for (const socket of sockets) socket.destroy();
  });
  return `127.0.0.1:${server.address().port}`;
}

export const reply =
  (status, body = "", headers = {}) =>
  (_request, response) =>
    response
      .writeHead(status, headers)
      .end(typeof body === "object" && !Buffer.isBuffer(body) ? JSON.stringify(body) : body);

export const aggregated = (group, versions) => ({
  kind: "APIGroupDiscoveryList",
  items: [{ metadata: { name: group }, versions }],
});

export const resource = (kind) => ({
  resource: `${kind.toLowerCase()}s`,
  responseKind: { group: "", version: "", kind },
  scope: "Namespaced",
  verbs: ["get", "list"],
});

/** The routes of a server with ConfigMap and one kind in example.com/v1. */
export function serving(kind, hash = "A1") {
  const gvk = { group: "example.com", version: "v1", kind };
  const schemas = { Only: { type: "object", description: hash, "x-kubernetes-group-version-kind": [gvk] } };
  const serverRelativeURL = `/openapi/v3/apis/example.com/v1?hash=${hash}`;
  return {
    "/api": reply(200, aggregated(undefined, [{ version: "v1", resources: [resource("ConfigMap")] }])),
    "/apis": reply(200, aggregated("example.com", [{ version: "v1", resources: [resource(kind)] }])),
    "/openapi/v3": reply(200, { paths: { "apis/example.com/v1": { serverRelativeURL } } }),
    "/openapi/v3/apis/example.com/v1": reply(200, { openapi: "3.0.0", components: { schemas } }),
  };
}

/** A server for what a real API server cannot be made to do. Tests may change `routes` as it runs. */
export async function imitation(routes = serving("Widget"), scheme = "http") {
  const requests = [];
  const heard = [];
  const answer = (request, response) => {
    heard.push(request);
    const [path] = request.url.split("?");
    requests.push(path);
    (routes["*"] ?? routes[path] ?? reply(404, "404 page not found\n"))(request, response);
  };
  const server = scheme === "https" ? createSecureServer(certificate(), answer) : createServer(answer);
  const url = `${scheme}://${await listen(server)}`;
  return {
    url,
    cluster: { server: url },
    routes,
    requests,
    heard,
    count: (path) => requests.filter((seen) => seen === path).length,
  };
}

export const WIDGET = { group: "example.com", version: "v1", kind: "Widget" };
export const askWidget = (connection) => connection.view()?.ask("example.com", "Widget", ["v1"]);

let identity;

/** A self-signed certificate for loopback and for an address that is never contacted, made once. */
export function certificate() {
  const altNames = ["127.0.0.1", "192.0.2.1"].map((ip) => ({ type: 7, ip }));
  const options = { keySize: 2048, algorithm: "sha256", extensions: [{ name: "subjectAltName", altNames }] };
  identity ??= generate([{ name: "commonName", value: "test" }], options);
  return { cert: identity.cert, key: identity.private };
}

/** An imitation over TLS, which is the only kind that is sent credentials. */
export async function secureImitation(routes = serving("Widget")) {
  const server = await imitation(routes, "https");
  return { ...server, cluster: { server: server.url, "certificate-authority-data": btoa(certificate().cert) } };
}
