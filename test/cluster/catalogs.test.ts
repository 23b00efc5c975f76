import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { Catalogs } from "../../server/src/cluster/catalogs";
import { catalogServer, serveWidget, WIDGET_FILE, WIDGET_SCHEMA } from "../support/catalog";
import { folder } from "../support/files";
import { testHost } from "../support/host";

const WIDGET = { group: "example.com", version: "v1", kind: "Widget" };
const GADGET = { ...WIDGET, kind: "Gadget" };
const DAY = 24 * 60 * 60_000;

async function setUp(answer, { deadline = 15_000 } = {}) {
  const server = await catalogServer(answer);
  const real = testHost();
  const time = { ahead: 0 };
  const host = testHost({
    env: { KRO_ANALYZER_DEFAULT_CATALOG: server.url },
    cacheDirectory: folder(),
    clock: { ...real.clock, now: () => Date.now() + time.ahead },
    httpGet: (url, request) => real.httpGet(url, { ...request, deadline }),
  });
  /** As one run of the CLI would. */
  async function run(gvks, { locations = ["default"], offline = false } = {}) {
    const catalogs = new Catalogs(host);
    for (;;) {
      const answers = gvks.map((gvk) => catalogs.find(locations, gvk, offline));
      const downloads = answers.flatMap((each) => [...each.downloads.values()]);
      if (downloads.length === 0) return answers;
      await Promise.all(downloads.map((start) => start()));
    }
  }
  return { server, host, time, run };
}

test("a schema is cached for a week and a 404 for a day, and an old schema outlives a failure", async () => {
  const { server, host, time, run } = await setUp();
  const [widget, gadget] = await run([WIDGET, GADGET]);
  expect(widget.definition.schema.properties.spec.properties.port).toEqual({ "x-kubernetes-int-or-string": true });
  expect([gadget.definition, gadget.unfetched, host.warnings]).toEqual([undefined, undefined, []]);
  await run([WIDGET, GADGET]);
  expect(server.asked.splice(0)).toHaveLength(2);
  time.ahead = 2 * DAY;
  await run([WIDGET, GADGET]);
  expect(server.asked.splice(0)).toEqual(["/example.com/gadget_v1.json"]);
  time.ahead = 8 * DAY;
  expect((await run([WIDGET], { offline: true }))[0].definition).toBeDefined();
  expect(server.asked).toEqual([]);
  server.answer = (_, reply) => reply.writeHead(500).end();
  expect((await run([WIDGET]))[0].definition).toBeDefined();
  expect(host.warnings).toEqual([expect.stringContaining("HTTP 500")]);
});

test.each([
  ["429", (_, reply) => reply.writeHead(429).end(), "HTTP 429"],
  ["a timeout", () => {}, "did not answer"],
  ["a page", (_, reply) => reply.end("<html>Sign in</html>"), "not a whole JSON schema"],
  ["other JSON", (_, reply) => reply.end('{"message":"slow down"}'), "not a whole JSON schema"],
  ["half a schema", (_, reply) => reply.end(WIDGET_SCHEMA.slice(0, 50)), "not a whole JSON schema"],
  [
    "a cut connection",
    (_, reply) => reply.writeHead(200, { "content-length": 999 }).write("{", () => reply.destroy()),
    "failed",
  ],
])("%s is said once, is not cached, and is no absence", async (name, answer, said) => {
  const { host, run } = await setUp(answer, name === "a timeout" ? { deadline: 100 } : {});
  for (const { unfetched } of await run([WIDGET, GADGET])) expect(unfetched).toContain("could not be read");
  expect(host.warnings).toEqual([expect.stringContaining(said)]);
  expect(readdirSync(host.cacheDirectory)).toEqual([]);
});

test("eight are asked for at once, and a server that keeps failing is left alone", async () => {
  const held = [];
  const { server, run } = await setUp((_, reply) => {
    if (held.push(reply) >= 8) for (const each of held) if (!each.headersSent) each.writeHead(429).end();
  });
  await run(Array.from({ length: 40 }, (_, index) => ({ ...WIDGET, kind: `Kind${index}` })));
  expect(server.asked.length).toBeLessThan(16);
});

test.each([
  { group: "../../example.com" },
  { group: ".." },
  { kind: "../Widget" },
  { version: "v1/../../x" },
  { kind: "Widget?x" },
])("%o leads to no path and no request", async (odd) => {
  const { server, host, run } = await setUp();
  const inner = `${folder({ [WIDGET_FILE]: WIDGET_SCHEMA, "widget_v1.json": WIDGET_SCHEMA, "a/b/keep": "" })}/a/b`;
  const [{ definition }] = await run([{ ...WIDGET, ...odd }], { locations: [inner, `${inner}/..`, "default"] });
  expect([definition, server.asked, readdirSync(host.cacheDirectory)]).toEqual([undefined, [], []]);
});

test("a template takes kubeconform's variables, goes through the proxy, and its credentials are not shown", async () => {
  const { server, host, run } = await setUp((_, reply) => reply.end(WIDGET_SCHEMA));
  const { httpGet } = host;
  const proxies = [];
  host.env.HTTP_PROXY = server.url;
  host.httpGet = (url, { proxy, ...request }) => {
    proxies.push(proxy);
    return httpGet(new URL(url.pathname, server.url), request);
  };
  const locations = [
    "http://me:secret@mirror.test/{{ .NormalizedKubernetesVersion }}/{{.ResourceKind}}{{.KindSuffix}}.json",
  ];
  const [{ definition }] = await run([WIDGET], { locations });
  expect([server.asked, proxies, definition.origin.name]).toEqual([
    ["/master/widget-example-v1.json"],
    [expect.stringContaining(server.url)],
    "http://mirror.test/",
  ]);
});

test("a later catalogue is asked only for what an earlier one lacks", async () => {
  const { server, run } = await setUp(serveWidget);
  await run([WIDGET, GADGET], { locations: [folder({ [WIDGET_FILE]: WIDGET_SCHEMA }), "default"] });
  expect(server.asked).toEqual(["/example.com/gadget_v1.json"]);
});
