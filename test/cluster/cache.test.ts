import { readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { DiskCache, digest } from "../../server/src/cluster/disk-cache";
import { folder } from "../support/files";
import { testHost } from "../support/host";
import {
  aggregated,
  askWidget,
  eventually,
  imitation,
  open,
  reply,
  serving,
  temporaryDirectory,
  WIDGET,
  write,
} from "./support";

const IN_USE = ["example.com/v1"];
const DOCUMENT = "/openapi/v3/apis/example.com/v1";

/** Makes the server hold its replies to `path` until the returned function is called. */
function hold(server, path) {
  const route = server.routes[path];
  const held = [];
  server.routes[path] = (...exchange) => held.push(exchange);
  return () => {
    server.routes[path] = route;
    for (const exchange of held) route(...exchange);
  };
}

test("concurrent questions share their requests, and an answer lasts five minutes", async () => {
  const server = await imitation();
  const { connection, clock, onChange } = open({ a: server });
  expect([connection.status().state, connection.view(), server.requests]).toEqual(["connecting", undefined, []]);
  await Promise.all([connection.load([]), connection.load(IN_USE), connection.load(IN_USE)]);
  expect(["/apis", "/openapi/v3", DOCUMENT].map(server.count)).toEqual([1, 1, 1]);
  expect(connection.status()).toEqual({ state: "ready", context: "a", namespace: "default", answeredAt: clock.time });
  const view = connection.view();

  server.requests.length = 0;
  onChange.mockClear();
  clock.time += 299_999;
  await connection.load([...IN_USE, "half.typed/v", "", "constructor"]);
  expect(server.requests).toEqual([]);
  expect(onChange).not.toHaveBeenCalled();

  clock.time += 1;
  await connection.load(IN_USE);
  expect(["/apis", "/openapi/v3", DOCUMENT].map(server.count)).toEqual([1, 1, 0]);
  expect(connection.status().answeredAt).toBe(clock.time);
  expect(connection.view()).toBe(view);
});

test("an old answer is checked by its ETag, and a refresh does without", async () => {
  const server = await imitation();
  const full = server.routes["/apis"];
  const tags = [];
  server.routes["/apis"] = (request, response) => {
    tags.push(request.headers["if-none-match"]);
    (tags.at(-1) ? reply(304) : full)(request, response.setHeader("etag", '"1"'));
  };
  const { connection, clock } = open({ a: server });
  await connection.load([]);
  clock.time += 300_000;
  await connection.load([]);
  expect(askWidget(connection).state).toBe("served");
  await connection.refresh();
  expect(tags).toEqual([undefined, '"1"', undefined]);
});

test("an unknown replaces the answer, and edits wait it out for ten seconds", async () => {
  const server = await imitation();
  const { connection, clock, onChange } = open({ a: server });
  await connection.load(IN_USE);
  server.routes["*"] = reply(403);
  await connection.refresh();
  const view = connection.view();
  expect(view.ask("example.com", "Gadget", ["v1"]).state).toBe("unknown");

  onChange.mockClear();
  clock.time += 9_999;
  await connection.load(IN_USE);
  expect(server.count("/apis")).toBe(2);
  clock.time += 1;
  await connection.load(IN_USE);
  expect(server.count("/apis")).toBe(3);
  expect(connection.view()).toBe(view);
  expect(onChange).not.toHaveBeenCalled();

  delete server.routes["*"];
  await connection.refresh();
  expect(connection.view().schema(WIDGET)).toBeDefined();
});

test("kro's version outlives a passing failure, but not its Deployment", async () => {
  const path = "/apis/apps/v1/deployments";
  const metadata = { name: "kro", labels: { "app.kubernetes.io/version": "v0.9.2" } };
  const server = await imitation();
  const { connection } = open({ a: server });
  const versionAfter = async (routes) => {
    Object.assign(server.routes, routes);
    await connection.refresh();
    return connection.view().kro?.version;
  };
  expect(await versionAfter({ [path]: reply(200, { metadata: {}, items: [{ metadata }] }) })).toBe("0.9.2");
  expect(await versionAfter({ [path]: reply(500) })).toBe("0.9.2");
  expect(await versionAfter({ "*": reply(500) })).toBe("0.9.2");
  expect(await versionAfter({ "*": undefined, [path]: reply(200, { metadata: {}, items: [] }) })).toBeUndefined();
});

test("a stale group is asked about again after ten seconds, if it is in use", async () => {
  const stale = reply(200, aggregated("example.com", [{ version: "v1", freshness: "Stale" }]));
  const server = await imitation({ ...serving("Widget"), "/apis": stale });
  const { connection, clock } = open({ a: server });
  await connection.load(IN_USE);
  Object.assign(server.routes, serving("Widget"));
  clock.time += 10_000;
  await connection.load([]);
  expect(askWidget(connection).state).toBe("unknown");
  await connection.load(IN_USE);
  expect(connection.view().schema(WIDGET)).toBeDefined();
});

test("a refresh does not wait for a request that hangs, and whoever did wait gets its answer", async () => {
  const server = await imitation({ "*": () => {}, ...serving("Widget") });
  const { connection } = open({ a: server }, { deadlines: { request: 3_600_000 } });
  const waiting = connection.load(IN_USE).then(() => askWidget(connection));
  await eventually(() => expect(server.requests).toHaveLength(2));
  delete server.routes["*"];
  await connection.refresh();
  expect((await waiting).state).toBe("served");
});

test.each([
  ["is not in the index", { "/openapi/v3": reply(200, { paths: {} }) }, undefined],
  ["is not in the document", { ...serving("Gadget", "OLD"), "/apis": serving("Widget")["/apis"] }, undefined],
  ["is refused", { [DOCUMENT]: reply(403) }, "forbidden"],
  [
    "is malformed",
    { [DOCUMENT]: reply(200, { openapi: "3.0.0", components: { schemas: { A: { items: 1 } } } }) },
    "other",
  ],
])("a served kind whose schema %s heals", async (_name, routes, reason) => {
  const server = await imitation({ ...serving("Widget"), ...routes });
  const { connection, clock } = open({ a: server });
  await connection.load(IN_USE);
  expect([askWidget(connection).state, connection.status().problem?.reason]).toEqual(["served", reason]);
  Object.assign(server.routes, serving("Widget"));
  await connection.load(IN_USE);
  expect(connection.view().schema(WIDGET)).toBeUndefined();
  clock.time += 10_000;
  await connection.load(IN_USE);
  expect(connection.view().schema(WIDGET)).toBeDefined();
  expect(connection.status().problem).toBeUndefined();
});

test("a document whose hash has moved on is read, but not stored under the old hash", async () => {
  const server = await imitation();
  const current = serving("Widget", "B2")[DOCUMENT];
  server.routes[DOCUMENT] = (request, response) =>
    (request.url.includes("hash") ? reply(301) : current)(request, response);
  const { connection, directory } = open({ a: server });
  await connection.load(IN_USE);
  expect(connection.view().schema(WIDGET).description).toBe("B2");
  expect(readdirSync(directory)).toEqual(["config"]);
});

test("documents are kept on disk by hash and by cluster, and a damaged one is fetched again", async () => {
  const server = await imitation();
  const directory = temporaryDirectory();
  const downloadsAfter = async (contexts) => {
    const { connection } = open(contexts, { directory });
    await connection.load(IN_USE);
    expect(connection.view().schema(WIDGET)).toBeDefined();
    return server.count(DOCUMENT);
  };
  expect(await downloadsAfter({ a: server })).toBe(1);
  expect(await downloadsAfter({ a: server })).toBe(1);
  const root = join(directory, "cache", "clusters");
  write(join(root, readdirSync(root)[0], "example.com%2Fv1.json"), "{");
  expect(await downloadsAfter({ a: server })).toBe(2);
  Object.assign(server.routes, serving("Widget", "B2"));
  expect(await downloadsAfter({ a: server })).toBe(3);
  expect(await downloadsAfter({ renamed: server })).toBe(4);
  expect(await downloadsAfter({ a: { cluster: { ...server.cluster, "certificate-authority-data": "Q0E=" } } })).toBe(5);
  expect(await downloadsAfter({ a: { cluster: { ...server.cluster, "insecure-skip-tls-verify": true } } })).toBe(6);
});

test("a cache that cannot be written costs nothing else", async () => {
  const { connection } = open(
    { a: await imitation() },
    { cacheDirectory: write(join(temporaryDirectory(), "file"), "") },
  );
  await connection.load(IN_USE);
  expect(connection.view().schema(WIDGET)).toBeDefined();
});

test("the disk keeps the 64 clusters used last", async () => {
  const directory = temporaryDirectory();
  const cacheOf = (name) => new DiskCache(testHost({ cacheDirectory: directory }), { name });
  for (let name = 0; name < 64; name++) {
    await cacheOf(name).write("v1", "hash", {});
    utimesSync(join(directory, "clusters", digest({ name })), name, name);
  }
  await cacheOf(0).read("v1", "hash");
  await cacheOf(64).write("v1", "hash", {});
  expect(readdirSync(join(directory, "clusters"))).toHaveLength(64);
  expect([await cacheOf(0).read("v1", "hash"), await cacheOf(1).read("v1", "hash")]).toEqual([{}, undefined]);
});

test("memory keeps the 64 clusters used last", async () => {
  const server = await imitation();
  const { connection, clusters, rewrite } = open({ c0: server });
  clusters.watch();
  const visit = async (name) => {
    rewrite({ [name]: server });
    await eventually(() => expect(connection.status().context).toBe(name));
    await connection.load([]);
  };
  for (let index = 0; index <= 64; index++) await visit(`c${index}`);
  await visit("c1");
  expect(server.count("/apis")).toBe(65);
  await visit("c0");
  expect(server.count("/apis")).toBe(66);
});

test("a late reply from the previous context is never shown, and a pinned connection stays put", async () => {
  const contexts = { a: await imitation(), b: await imitation(serving("Gadget")) };
  const [releaseA, releaseB] = [hold(contexts.a, "/apis"), hold(contexts.b, "/apis")];
  const { connection, clusters, rewrite } = open(contexts);
  const pinned = clusters.connection("a");
  clusters.watch();
  const late = connection.load(IN_USE);
  rewrite(contexts, "b");
  await eventually(() => expect(connection.status()).toMatchObject({ state: "connecting", context: "b" }));
  releaseA();
  await pinned.load(IN_USE);
  expect(connection.view()).toBeUndefined();
  releaseB();
  await late;
  expect([connection.view().name, askWidget(connection).state]).toEqual(["b", "unserved"]);
  expect([pinned.view().name, askWidget(pinned).state]).toEqual(["a", "served"]);
  expect(clusters.connection("a")).toBe(pinned);
});

test("a late object from the previous context is asked for again", async () => {
  const path = "/apis/example.com/v1/namespaces/default/widgets/w";
  const holding = (from) => imitation({ ...serving("Widget"), [path]: reply(200, { metadata: { name: "w" }, from }) });
  const contexts = { a: await holding("a"), b: await holding("b") };
  const release = hold(contexts.a, path);
  const { connection, rewrite } = open(contexts);
  const late = connection.get(WIDGET, undefined, "w");
  await eventually(() => expect(contexts.a.requests).toContain(path));
  rewrite(contexts, "b");
  await connection.refresh();
  release();
  expect((await late).object.from).toBe("b");
});

test("a kubeconfig created later is found, and coming back to a context does not wait out its failure", async () => {
  const contexts = { a: await imitation({ "*": reply(403), ...serving("Widget") }), b: await imitation() };
  const { connection, clusters, rewrite } = open(undefined);
  clusters.watch();
  await connection.load(IN_USE);
  rewrite(contexts, "a");
  await eventually(() => expect(connection.status().state).toBe("unknown"));
  delete contexts.a.routes["*"];
  for (const context of ["b", "a"]) {
    rewrite(contexts, context);
    await eventually(() => expect(connection.status()).toMatchObject({ state: "ready", context }));
  }
});

test("dispose ends the requests under way, and nothing is asked or announced afterwards", async () => {
  const server = await imitation({ "*": () => {} });
  const { connection, clusters, onChange } = open({ a: server }, { deadlines: { request: 3_600_000 } });
  const loading = connection.load(IN_USE);
  await eventually(() => expect(server.requests).toHaveLength(2));
  clusters.dispose();
  await loading;
  await connection.refresh();
  expect(server.requests).toHaveLength(2);
  expect(onChange).not.toHaveBeenCalled();
});

test("a cache that cannot be written is named once, and fails nothing", () => {
  const host = testHost({ cacheDirectory: join(folder({ taken: "" }), "taken") });
  const cache = new DiskCache(host, { name: "a" });
  for (const apiVersion of ["v1", "apps/v1"]) cache.write(apiVersion, "hash", {});
  expect(host.warnings).toEqual([expect.stringContaining("not a directory")]);
});
